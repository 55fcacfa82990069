import { AppFault, isPasteChord, type RawInput } from '@matinee/replay';
import { causeOf, ignore, unlessInterrupted } from './errors.ts';
import { focused, heldBy, settle } from './finding.ts';
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

// Beyond this, a person would paste.
const maxTyped = 300;

/** Input that closes its own tab has been delivered all the same. */
export async function deliver(tab: Tab, input: Promise<unknown>): Promise<void> {
  tab.expectAnswer(input);
  try {
    await input;
  } catch (error) {
    if (/crashed/i.test(causeOf(error))) throw new AppFault('The page crashed');
    if (!tab.page.isClosed() && !/has been closed/.test(causeOf(error)))
      throw new Error(causeOf(error), { cause: error });
  }
}

async function typeRun(tab: Tab, run: string): Promise<void> {
  const { keyboard } = tab.page;
  if (/^[ -~]/.test(run)) return keyboard.type(run);
  // Playwright has keys only for a US keyboard, and would insert any other character with none.
  const { cdp } = await tab.mainWorld();
  await cdp.send('Input.dispatchKeyEvent', { type: 'keyDown', key: run, text: run });
  await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', key: run });
}

interface Wrapping {
  _wrapApiCall: (work: () => Promise<void>, options: { internal: boolean }) => Promise<void>;
}

/**
 * A trace would list each key with a snapshot of the half-filled field, which spells out a secret
 * that redaction can't recognise. Playwright has no public way to keep calls out of a trace.
 */
function untraced({ page }: Tab, work: () => Promise<void>): Promise<void> {
  return (page as unknown as Wrapping)._wrapApiCall(work, { internal: true });
}

export function typeText(tab: Tab, text: string): Promise<void> {
  async function type(): Promise<void> {
    // As keys, a line break would send a form and a tab would leave the field.
    const pasteFrom = text.length > maxTyped ? 0 : text.search(/\p{Cc}|$/u);
    for (const run of text.slice(0, pasteFrom).match(/[ -~]+|./gsu) ?? []) await typeRun(tab, run);
    if (pasteFrom === text.length) return;
    await tab.page.keyboard.insertText(text.slice(pasteFrom).replaceAll('\r\n', '\n'));
    // A real paste ends with a key coming up, which some apps listen for.
    await tab.page.keyboard.press('Control');
  }
  return deliver(tab, untraced(tab, type));
}

/** Sends keys that paste, and keeps from the page what another run has copied. */
async function pasting(session: Session, send: () => Promise<void>): Promise<void> {
  const { tab } = session;
  await settle(tab);
  const element = await focused(tab);
  if (!element) throw new AppFault('Nothing can be pasted while the page is loading');
  const { world } = heldBy(tab, element);
  await world.call('guardPaste', session.copied ?? null);
  try {
    await send();
  } finally {
    await unlessInterrupted(world.call('release'), ignore);
  }
}

export function rawInput(session: Session): RawInput {
  const held = new Set<string>();
  return {
    async pointer(phase, { x, y }, { button, count: clickCount } = {}) {
      const { tab } = session;
      await deliver(tab, tab.page.mouse.move(x, y));
      if (phase !== 'move') await deliver(tab, tab.page.mouse[phase]({ button, clickCount }));
    },
    async wheel(at, by) {
      const { tab } = session;
      await deliver(tab, tab.page.mouse.move(at.x, at.y));
      await deliver(tab, tab.page.mouse.wheel(by.x, by.y));
    },
    async key(key, phase) {
      const { tab } = session;
      const send = (): Promise<void> => deliver(tab, tab.page.keyboard[phase ?? 'press'](key));
      const pastes = phase !== 'up' && isPasteChord([...held, key].join('+'));
      if (phase === 'down' && /^(Control|Meta|Shift)/.test(key)) held.add(key);
      else held.delete(key);
      await (pastes ? pasting(session, send) : send());
    },
    type: (text) => typeText(session.tab, text),
    insertText: (text) => deliver(session.tab, session.tab.page.keyboard.insertText(text)),
  };
}
