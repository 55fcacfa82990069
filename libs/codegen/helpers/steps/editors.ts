import type { Page } from '@playwright/test';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import type { CodeEditors } from '../../../replay/src/driver/input.ts';
import { type Held, stateOf } from '../finding.ts';
import { run } from '../run.ts';

/** The ways to work Monaco, CodeMirror and Ace, if the element is one of them. */
export function editorsFor(page: Page, held: Held, element: UiElement): CodeEditors | undefined {
  if (element.drawnCode === undefined) return undefined;
  run.watcher.readers.set(element, () => stateOf(held));
  const paste: CodeEditors['paste'] = (_, text) =>
    held.evaluate(({ tools, ref }, code) => tools.pasteInEditor(ref, code), text);
  async function selectAll<Result>(
    then: () => Promise<Result>,
    keepsCaret = false,
  ): Promise<Result | { obstacle: string }> {
    const editor = await held.evaluate(({ tools, ref }) => tools.focusEditor(ref));
    if ('obstacle' in editor) return editor;
    if (keepsCaret && editor.hadFocus) return undefined as Result;
    await page.keyboard.press(editor.selectAll);
    return then();
  }
  const press = (key: string): Promise<undefined> => page.keyboard.press(key).then(() => undefined);
  return {
    paste,
    focus: () => selectAll(() => press('ArrowRight'), true),
    replace: (_, text) =>
      selectAll(() => (text === '' ? press('Backspace') : paste(element, text))),
    read: () =>
      selectAll(async () => {
        const copy = await held.evaluate(({ tools, ref }) => tools.copyFromEditor(ref));
        await press('ArrowRight');
        return copy;
      }),
  };
}
