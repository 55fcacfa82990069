import type { UiElement } from '../driver/element.ts';
import type { CodeEditors } from '../driver/input.ts';
import { failure, NotYet } from '../step-deadline.ts';
import type { StepContext } from './context.ts';
import { whatItHolds } from './field-text.ts';
import { tookKeys } from './typed-code.ts';

/** A step's text, and the editor that it is for. */
interface Writing {
  editors: CodeEditors;
  editor: UiElement;
  text: string;
  isSecret: boolean;
  /** Worded to follow "Expected". */
  goal: string;
}

const withPlainBreaks = (text: string): string => text.replaceAll(/\r\n?/g, '\n');

/** Nothing if the app has moved on from the editor. */
async function drawnBy({ driver }: StepContext, editor: UiElement): Promise<string | undefined> {
  await driver.drawn();
  return (await driver.readBack(editor))?.drawnCode;
}

async function judgeWhole(
  { editors, editor, text, isSecret }: Writing,
  isRight: (held: string, wanted: string) => boolean,
): Promise<NotYet | undefined> {
  const read = await editors.read(editor);
  if ('obstacle' in read) return new NotYet(`its text can't be read, as ${read.obstacle}`);
  const held = withPlainBreaks(read.text);
  return isRight(held, withPlainBreaks(text)) ? undefined : whatItHolds(held, text, isSecret);
}

/** Code is compared character for character: unlike in a masked field, none of them is decoration. */
export async function readBackCode(context: StepContext, writing: Writing): Promise<void> {
  const { editor, goal } = writing;
  let rightAs: string | undefined;
  async function look(): Promise<NotYet | undefined> {
    const drawn = await drawnBy(context, editor);
    // Reading takes the focus and the caret, so it is done again only after a change.
    if (drawn === undefined || drawn === rightAs) return undefined;
    const problem = await judgeWhole(writing, (held, wanted) => held === wanted);
    if (!problem) rightAs = await drawnBy(context, editor);
    return problem;
  }
  await context.deadline.until(goal, look);
  await context.lateChecks.readBack(context, { goal, look });
}

/** Several lines are pasted, as each Enter would indent the next, and each `{` be closed twice. */
export async function typeCode(
  context: StepContext,
  writing: Writing,
  pressKeys: () => Promise<void>,
): Promise<void> {
  const { editors, editor, text, isSecret, goal } = writing;
  const before = (await drawnBy(context, editor)) ?? '';
  const isPasted = /[\n\r\t]/.test(text);
  if (isPasted) {
    const outcome = await editors.paste(editor, text);
    if (outcome) throw failure(goal, new NotYet(outcome.obstacle));
  } else await pressKeys();
  await context.deadline.until(goal, async () => {
    const drawn = await drawnBy(context, editor);
    if (drawn === undefined) return undefined;
    if (isPasted)
      return drawn !== before && drawn.includes(withPlainBreaks(text))
        ? undefined
        : judgeWhole(writing, (held, wanted) => drawn !== before && held.includes(wanted));
    if (tookKeys(before, text, drawn)) return undefined;
    const { finding, difference } = whatItHolds(drawn, before + text, isSecret);
    return new NotYet(
      `${finding}. A code editor closes brackets and completes words as keys come. Use fill to set its text exactly, or press for a key whose effect you want`,
      difference,
    );
  });
}
