import { outOfReach, type ScriptedClick } from '@matinee/probe';
import type {
  Actions,
  Cover,
  Driver,
  DriverOptions,
  OpenDriver,
  Outcome,
  UiElement,
} from '@matinee/replay';
import { rethrowAfter } from '../../base/errors.ts';
import type { Facet } from '../../base/launcher.ts';
import { NetworkRules } from '../../network/rules/network-rules.ts';
import { commit, tryOn } from '../../web/actions.ts';
import { dialogHandlers } from '../../web/dialogs.ts';
import { webDriverParts } from '../../web/driver.ts';
import { setFiles } from '../../web/files.ts';
import { scriptExpression, scriptFault } from '../../web/script.ts';
import { lacks } from './lacks.ts';
import { navigationOf } from './navigation.ts';
import { consoleOf, networkOf } from './network.ts';
import type { LightSession } from './session.ts';
import { noteOrigins, saveStorage } from './storage.ts';
import type { LightWorld } from './tab.ts';

export const lightweightFacets: Facet[] = [
  'navigation',
  'users',
  'network',
  'console',
  'dialogs',
  'files',
  'script',
  'cover',
  'storage',
  'standIn',
  'unchecked',
];

const unchecked = [
  'that nothing but a modal dialog or a full-screen layer covers an element',
  'that no parent clips an element away',
  'that an element has a size, stands still and can be scrolled into view',
  'what is hidden by a style in a shadow root, an @import, @supports, a nested rule or a variable',
  'that images load',
];

const standInMs = 30_000;

/** The engine's pointer reaches nothing in a frame or a shadow root, so those get their events from a script. */
function actionsOf(session: LightSession, real: Actions): Actions {
  const orScripted = (
    element: UiElement,
    click: ScriptedClick | null,
    outcome: Outcome,
  ): Promise<Outcome> | Outcome =>
    outcome?.obstacle === outOfReach
      ? tryOn(session, element, async ({ world, ref }) => {
          for (let { host } = world; host; { host } = host.world) {
            const barrier = await (host.world as LightWorld).ask('barrierTo', host.ref);
            if (barrier) return barrier;
          }
          return commit((world as LightWorld).ask('pressFromScript', ref, click));
        })
      : outcome;
  return {
    ...real,
    click: async (element, options = {}) =>
      orScripted(element, options, await real.click(element, options)),
    hover: async (element, position) =>
      orScripted(element, null, await real.hover(element, position)),
  };
}

export async function openLightweightDriver(
  session: LightSession,
  options: DriverOptions,
  openOther: OpenDriver,
  onClosed: () => Promise<unknown>,
): Promise<Driver> {
  const parts = webDriverParts(session);
  const dialogs = dialogHandlers();
  const network = networkOf(session, new NetworkRules(options.networkRules), (dialog) =>
    dialogs.latest?.(dialog),
  );
  const covered: Parameters<Cover['start']>[] = [];
  let closing: Promise<unknown> | undefined;
  void session.forEachUser(noteOrigins);

  async function standIn(): Promise<Driver> {
    const { url } = session.tab;
    const other = await openOther({
      ...options,
      engine: 'chromium',
      storageState: await saveStorage(session.tab),
    });
    try {
      for (const secrets of covered) await other.cover?.start(...secrets);
      if (url !== 'about:blank') await other.navigation?.goto(url, standInMs);
      const reached = other.navigation?.url();
      if (reached !== url) throw new Error(`it was sent on from ${url} to ${reached}`);
      return other;
    } catch (error) {
      await other.close();
      throw error;
    }
  }

  const driver: Driver = {
    ...parts,
    engine: options.engine,
    // A fingerprint holds sizes and places. Made-up ones would heal wrongly, here and on other engines.
    recognition: undefined,
    unchecked,
    standIn,
    actions: actionsOf(session, parts.actions),
    // They measure their lines, so they don't work without a layout.
    codeEditors: undefined,
    async close() {
      session.close();
      await (closing ??= onClosed());
    },
    network,
    navigation: navigationOf(session),
    console: consoleOf(session),
    dialogs: { handle: dialogs.add, neverAsksToLeave: true },
    files: {
      upload: (element, files) =>
        element.control === 'file'
          ? tryOn(session, element, (held) => setFiles(held, files))
          : Promise.reject(lacks('file chooser')),
      // None ever opens.
      handleChooser: () => () => {},
    },
    script: {
      evaluate: (script, vars) =>
        session.tab
          .evaluate(scriptExpression(script, vars))
          .catch((error: unknown) => Promise.reject(scriptFault(error))),
      watchClipboard: () =>
        Promise.resolve(() => {
          throw lacks('clipboard');
        }),
    },
    // It draws nothing itself, and hands the secrets on to the Chromium that draws for it.
    cover: {
      start: (...secrets) => Promise.resolve(void covered.push(secrets)),
      ready: () => Promise.resolve(),
      heldAt: () => true,
    },
    storage: { save: () => saveStorage(session.tab) },
  };
  await session.switchUser('default', options.storageState).catch(rethrowAfter(driver.close));
  return driver;
}
