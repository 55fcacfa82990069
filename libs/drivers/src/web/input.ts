import { AppFault, isPasteChord, type RawInput } from '@matinee/replay';
import { causeOf, ignore, unlessInterrupted } from '../base/errors.ts';
import { focused, probeElementOf } from './finding.ts';
import type { WebSession } from './session.ts';
import type { WebTab } from './tab.ts';
import { timersToEnd } from './work.ts';
import type { World } from './world.ts';

// Beyond this, a person would paste.
const maxTyped = 300;

/** Input that closes its own tab has been delivered all the same. */
export async function deliver(tab: WebTab, input: Promise<unknown>): Promise<void> {
  tab.expectAnswer(input);
  try {
    await input;
  } catch (error) {
    if (/crashed/i.test(causeOf(error))) throw new AppFault('The page crashed');
    if (!tab.isClosed && !/has been closed|session closed/.test(causeOf(error)))
      throw new Error(causeOf(error), { cause: error });
  }
}

export function typeText(tab: WebTab, text: string): Promise<void> {
  async function type(): Promise<void> {
    // As keys, a line break would send a form and a tab would leave the field.
    const pasteFrom = text.length > maxTyped ? 0 : text.search(/\p{Cc}|$/u);
    if (pasteFrom > 0) await tab.keyboard.type(text.slice(0, pasteFrom));
    if (pasteFrom === text.length) return;
    await tab.keyboard.insertText(text.slice(pasteFrom).replaceAll('\r\n', '\n'));
    // A real paste ends with a key coming up, which some apps listen for.
    await tab.keyboard.press('Control');
  }
  return deliver(tab, tab.privately(type));
}

/** Sends keys without waiting for the page between them, for as long as it can't tell. Gives the rest of the text. */
export async function typeBurst(world: World, text: string): Promise<string> {
  const { tab } = world;
  const { typeAtOnce } = tab.keyboard;
  if (!typeAtOnce || text.length < 2 || /\p{Cc}/u.test(text)) return text;
  await world.call('beginBurst');
  let taken: number | undefined;
  try {
    await deliver(
      tab,
      tab.privately(() => typeAtOnce(text)),
    );
  } finally {
    taken = await unlessInterrupted(world.call('endBurst'), ignore);
  }
  return taken === undefined ? '' : Array.from(text).slice(taken).join('');
}

/** Sends keys that paste, and keeps from the page what another run has copied. */
async function pasting(session: WebSession, send: () => Promise<void>): Promise<void> {
  const { tab } = session;
  // A page may copy from a timer.
  await timersToEnd(await tab.mainWorld());
  const element = await focused(tab);
  if (!element) throw new AppFault('Nothing can be pasted while the page is loading');
  const { world } = probeElementOf(tab, element);
  await world.call('guardPaste', session.copied ?? null);
  try {
    await send();
  } finally {
    await unlessInterrupted(world.call('release'), ignore);
  }
}

export function rawInput(session: WebSession): RawInput {
  const held = new Set<string>();
  return {
    async pointer(phase, { x, y }, { button, count: clickCount } = {}) {
      const { tab } = session;
      await deliver(tab, tab.mouse.move(x, y));
      if (phase !== 'move') await deliver(tab, tab.mouse[phase]({ button, clickCount }));
    },
    async wheel(at, by) {
      const { tab } = session;
      await deliver(tab, tab.mouse.move(at.x, at.y));
      await deliver(tab, tab.mouse.wheel(by.x, by.y));
    },
    async key(key, phase) {
      const { tab } = session;
      const send = (): Promise<void> => deliver(tab, tab.keyboard[phase ?? 'press'](key));
      const pastes = phase !== 'up' && isPasteChord([...held, key].join('+'));
      if (phase === 'down' && /^(Control|Meta|Shift)/.test(key)) held.add(key);
      else held.delete(key);
      await (pastes ? pasting(session, send) : send());
    },
    type: (text) => typeText(session.tab, text),
    insertText: (text) => deliver(session.tab, session.tab.keyboard.insertText(text)),
  };
}
