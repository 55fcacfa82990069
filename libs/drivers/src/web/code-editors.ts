import type { CodeEditors, Obstacle } from '@matinee/replay';
import { commit, tryOn } from './actions.ts';
import type { ProbeElement } from './finding.ts';
import { deliver } from './input.ts';
import type { WebSession } from './session.ts';

const press = ({ world: { tab } }: ProbeElement, key: string): Promise<void> =>
  deliver(tab, tab.keyboard.press(key));

async function selectAll(held: ProbeElement): Promise<Obstacle | undefined> {
  const editor = await held.world.call('focusEditor', held.ref);
  if ('obstacle' in editor) return editor;
  await press(held, editor.selectAll);
  return undefined;
}

/** With everything selected, this is the one key that means the same in every editor and system. */
const collapseToEnd = (held: ProbeElement): Promise<void> => press(held, 'ArrowRight');

const paste = ({ world, ref }: ProbeElement, text: string): Promise<Obstacle | undefined> =>
  commit(world.call('pasteInEditor', ref, text));

export function codeEditorsOf(session: WebSession): CodeEditors {
  return {
    focus: (element) =>
      tryOn(session, element, async (held) => {
        const editor = await held.world.call('focusEditor', held.ref);
        if ('obstacle' in editor) return editor;
        if (editor.hadFocus) return undefined;
        await press(held, editor.selectAll);
        await collapseToEnd(held);
        return undefined;
      }),
    paste: (element, text) => tryOn(session, element, (held) => paste(held, text)),
    replace: (element, text) =>
      tryOn(session, element, async (held) => {
        const obstacle = await selectAll(held);
        if (obstacle) return obstacle;
        if (text !== '') return paste(held, text);
        await press(held, 'Backspace');
        return undefined;
      }),
    read: (element) =>
      tryOn(session, element, async (held) => {
        const obstacle = await selectAll(held);
        if (obstacle) return obstacle;
        const copied = await held.world.call('copyFromEditor', held.ref);
        await collapseToEnd(held);
        return copied;
      }),
  };
}
