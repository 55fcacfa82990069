import type { Page } from '@playwright/test';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import type { CodeEditors, Obstacle } from '../../../replay/src/driver/input.ts';
import { type Held, tryOn } from '../finding.ts';

/** The ways to work Monaco, CodeMirror and Ace. */
export function codeEditorsOf({ keyboard }: Page): CodeEditors {
  const press = (key: string): Promise<undefined> => keyboard.press(key).then(() => undefined);
  const paste: CodeEditors['paste'] = (element, text) =>
    tryOn(element, (held) =>
      held.evaluate(({ tools, ref }, code) => tools.pasteInEditor(ref, code), text),
    );
  const selectAll = <Result>(
    element: UiElement,
    then: (held: Held) => Promise<Result>,
    keepsCaret = false,
  ): Promise<Result | Obstacle> =>
    tryOn(element, async (held) => {
      const editor = await held.evaluate(({ tools, ref }) => tools.focusEditor(ref));
      if ('obstacle' in editor) return editor;
      if (keepsCaret && editor.hadFocus) return undefined as Result;
      await press(editor.selectAll);
      return then(held);
    });
  return {
    paste,
    focus: (element) => selectAll(element, () => press('ArrowRight'), true),
    replace: (element, text) =>
      selectAll(element, () => (text === '' ? press('Backspace') : paste(element, text))),
    read: (element) =>
      selectAll(element, async (held) => {
        const copy = await held.evaluate(({ tools, ref }) => tools.copyFromEditor(ref));
        await press('ArrowRight');
        return copy;
      }),
  };
}
