import type { Device } from '@matinee/replay';
import type { Phone } from '../../android/phone.ts';
import { allowedLink, invalidArgument, notAllowed, unknownCommand } from '../errors.ts';
import { commandsIn, element } from './commands.ts';
import { type Fields, fieldsOf, only } from './rules.ts';

const reading = commandsIn({
  GET: [
    'source|screenshot|orientation|timeouts|window/rect|alert/text|element/active',
    `${element}/(selected|displayed|text|name|rect|enabled|screenshot|attribute/[^/]+)`,
  ],
  POST: [`(${element}/)?elements?`],
});
const acting = commandsIn({
  POST: [`back|actions|alert/(accept|dismiss)|${element}/(click|clear|value)`],
  DELETE: ['actions'],
});

/** None of these takes a file, a program or a shell's words, or leaves the device changed. */
const mobileScripts = new Set(
  `acceptAlert dismissAlert batteryInfo clickGesture deviceInfo doubleClickGesture dragGesture
  flingGesture getCurrentActivity getCurrentPackage getDisplayDensity getSystemBars hideKeyboard
  isKeyboardShown longClickGesture pinchCloseGesture pinchOpenGesture pressKey replaceElementValue
  scroll scrollGesture swipeGesture viewportRect`.split(/\s+/),
);
const appScripts = new Set(['activateApp', 'terminateApp', 'queryAppState', 'isAppInstalled']);

const done = (work: Promise<void>): Promise<undefined> => work.then(() => undefined);

function packageIn(name: unknown): string {
  if (typeof name === 'string' && /^\w+(\.\w+)+$/.test(name)) return name;
  throw invalidArgument('Name an app by its package');
}

/** Judges an Appium client's commands. What changes the device goes through the code that runs use, which undoes it. */
export function appiumGuard(phone: Phone, device: Device) {
  // Reading the screen notes the app in front, whose data the next namespace must not find.
  const noteFrontApp = (): Promise<unknown> => phone.rawScreen();

  async function guardScript({ script, args }: Fields): Promise<Fields | undefined> {
    const name = /^mobile:\s*(\w+)$/.exec(String(script))?.[1] ?? '';
    const params = fieldsOf(Array.isArray(args) ? args[0] : undefined);
    if (name === 'deepLink') {
      const app = params.package === undefined ? undefined : packageIn(params.package);
      return done(device.openLink(allowedLink(params.url), app));
    }
    if (appScripts.has(name)) {
      const appId = packageIn(params.appId);
      if (name === 'activateApp') await phone.usedApps?.note(appId);
      return { script, args: [{ appId }] };
    }
    if (!mobileScripts.has(name)) throw notAllowed(`the script ${String(script).slice(0, 100)}`);
    await noteFrontApp();
    return { script, args };
  }

  return async (command: string, body: Fields): Promise<Fields | undefined> => {
    if (reading.test(command)) return body;
    if (command === 'POST /timeouts') return only(body, 'implicit');
    if (command === 'POST /execute/sync') return guardScript(body);
    if (command === 'POST /url') return done(device.openLink(allowedLink(body.url), undefined));
    if (command === 'POST /orientation') {
      const to = String(body.orientation).toLowerCase();
      if (to !== 'portrait' && to !== 'landscape')
        throw invalidArgument('orientation: expected PORTRAIT or LANDSCAPE');
      return done(device.rotate(to));
    }
    if (!acting.test(command)) throw unknownCommand(command);
    await noteFrontApp();
    return body;
  };
}
