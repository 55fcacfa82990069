import type { NamedElement, Observation } from '@matinee/replay';
import { type Step, withKey, writtenKey } from '@matinee/steps';
import { FakeApp, type FakeElement } from '../../replay/test/fake-driver.ts';
import { openLiveSession } from '../src/index.ts';

/** A live session on the replayer's fake driver. Element `n` is at the point `n, 0`. */
export async function openFake(elements: (FakeElement & Partial<NamedElement>)[]) {
  const app = new FakeApp(elements);
  const stored = new Map<string, Step>();
  const secrets = {};
  let observe: (observation: Observation) => void;
  let openDialog;
  const named = (element) =>
    element && {
      target: { role: 'button', name: element.name },
      label: element.name,
      origin: 'https://shop.test',
      ...element,
    };
  const called = (words) => app.elements.filter(({ name }) => name === (words.name ?? words));
  const page = { url: 'https://shop.test/', title: 'Shop', loading: false };
  const note =
    (kind: string) =>
    async (...values) =>
      void app.inputs.push(`${kind} ${JSON.stringify(values)}`);
  const driver: any = {
    ...app.driver(),
    input: {
      pointer: (phase, { x }) => note('pointer')(phase, x),
      wheel: (_at, { y }) => note('wheel')(y),
    },
    dialogs: {
      handle(handler) {
        const before = openDialog;
        openDialog = handler;
        return () => (openDialog = before);
      },
    },
    tabs: { list: () => [{ id: '1', url: page.url, current: true }], onChange: () => () => {} },
    navigation: {
      url: () => page.url,
      location: async () => page,
      pendingNavigation: async () => undefined,
    },
    authoring: {
      observe: async (listener) => (observe = listener),
      ready: async () => {},
      settle: async () => {},
      tree: async () => app.elements.map(({ name }) => ({ handle: name, role: 'button', name })),
      recall: async (handle) => named(called(handle)[0]) ?? 'gone',
      elementAt: async ({ x }) => named(app.elements[x]),
      describe: async (target) => named(called(target)[0]),
      controlsCalled: async (words) => called(words).map(named),
    },
  };
  const session = await openLiveSession(
    { engine: 'fake', record: true, secrets: {} },
    async () => driver,
    {
      onFrame() {},
      onEvent() {},
      readFile: () => Promise.reject(new Error('No such file')),
      recording: {
        put: async (step) => void stored.set(writtenKey(step)!, withKey(step, undefined)),
        remove: async (key) => void stored.delete(key),
        saveSecret: async ({ name, value }) => ((secrets[name] = value), name),
        saveFile: () => Promise.reject(new Error('No files')),
        setBaseUrl: async () => {},
      },
    },
  );
  await session.handle('flush', {});
  return {
    ...session,
    app,
    secrets,
    /** Reports what a person did, as the probe does. */
    observe: (act) => observe({ kind: 'act', act, tab: '1', url: page.url }),
    confirm: () =>
      openDialog({ kind: 'confirm', message: 'Sure?', defaultText: '', answer: note('answer') }),
    recorded: async () => (await session.handle('flush', {}), [...stored.values()]),
    [Symbol.asyncDispose]: () => session.close(),
  };
}
