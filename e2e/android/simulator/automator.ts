// The routes of the UiAutomator2 server, which listens on the device's port 6790.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Device } from './device.ts';
import { flat, pictureOf, sourceOf } from './screen.ts';

export class Refusal extends Error {}

function gesture(device: Device, [{ actions }]) {
  const [from, to] = actions.filter(({ type }) => type === 'pointerMove');
  const held = actions[actions.findIndex(({ type }) => type === 'pointerDown') + 1];
  device.touch(from, to, held.type === 'pause' ? held.duration : 0);
}

export function routesOf(device: Device): [RegExp, (body, ...groups: string[]) => unknown][] {
  const orientation = () => (device.isLandscape ? 'LANDSCAPE' : 'PORTRAIT');
  const size = () => device.screen.root.box.slice(2);
  const referenceTo = (id) => ({ ELEMENT: id, 'element-6066-11e4-a52e-4f735466cecf': id });
  function viewWith(id: string, refusal = 'stale element reference') {
    const view = flat(device.screen.root).find((each) => each.id === id);
    if (!view) throw new Refusal(refusal);
    return view;
  }
  return [
    [
      /^GET \/status$/,
      () => ({
        ready: true,
        build: { version: device.packages.get('io.appium.uiautomator2.server')!.versionName },
      }),
    ],
    [/^GET \/sessions$/, () => []],
    [/^POST \/session$/, ({ capabilities }) => ({ sessionId: 'one', capabilities })],
    [/^DELETE \/?$/, () => void (device.isServerRunning = false)],
    [/^POST \/appium\/settings$/, () => null],
    [/^GET \/appium\/device\/pixel_ratio$/, () => 1.5],
    [/^GET \/appium\/device\/system_bars$/, () => ({ statusBar: 40 })],
    [/^GET \/window\/current\/size$/, () => ({ width: size()[0], height: size()[1] })],
    [
      /^GET \/appium\/device\/info$/,
      () => ({
        apiVersion: '33',
        platformVersion: '13',
        model: 'Simulated',
        realDisplaySize: '540x960',
      }),
    ],
    [/^GET \/source$/, () => sourceOf(device.screen.root, device.screen.owner)],
    [/^GET \/screenshot$/, async () => (await pictureOf(device.screen.root)).toString('base64')],
    [/^POST \/actions$/, ({ actions }) => gesture(device, actions)],
    [
      /^POST \/appium\/device\/press_keycode$/,
      ({ keycode }) => device.press(keycode) || device.unknown.push(`key ${keycode}`),
    ],
    [/^GET \/orientation$/, orientation],
    [
      /^POST \/orientation$/,
      (body) => {
        device.isLandscape = body.orientation === 'LANDSCAPE';
        device.settings.set('system accelerometer_rotation', '0');
        return orientation();
      },
    ],
    [
      /^GET \/element\/active$/,
      () => {
        if (!device.focused) throw new Refusal('no such element');
        return referenceTo(device.focused.id);
      },
    ],
    [
      /^POST \/element$/,
      ({ strategy, selector }) => {
        if (strategy !== 'id') throw new Error(`UiAutomator2: the strategy ${strategy}`);
        return referenceTo(viewWith(selector.replace(/.*:id\//, ''), 'no such element').id);
      },
    ],
    [/^GET \/element\/(\w+)\/text$/, (_body, id) => viewWith(id).text],
    [
      /^POST \/element\/(\w+)\/click$/,
      (_body, id) => {
        const [x, y, width, height] = viewWith(id).box;
        device.touch({ x: x + width / 2, y: y + height / 2 });
      },
    ],
    [
      /^POST \/element\/(\w+)\/value$/,
      (body, id) => {
        if (device.focused?.id !== id) throw new Refusal('stale element reference');
        device.focused.onText!(body.replace ? body.text : device.focused.text + body.text);
      },
    ],
  ];
}

export function automatorOf(device: Device) {
  const routes = routesOf(device);
  return createServer(async (request, response) => {
    const asked = `${request.method} ${request.url!.replace(/^\/session\/one/, '')}`;
    const answer = (status: number, value: unknown) =>
      response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ sessionId: 'one', value }));
    try {
      const body = JSON.parse((await text(request)) || '{}');
      const [pattern, route] = routes.find(([each]) => each.test(asked)) ?? [];
      if (!route) throw new Error(`UiAutomator2: ${asked}`);
      answer(200, (await route(body, ...pattern.exec(asked)!.slice(1))) ?? null);
    } catch (error) {
      if (!(error instanceof Refusal) && !request.errored) device.unknown.push(error.message);
      answer(404, {
        error: error instanceof Refusal ? error.message : 'unknown command',
        message: error.message,
        stacktrace: '',
      });
    }
  });
}
