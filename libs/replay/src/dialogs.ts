import { expand, type StepFlags } from '@matinee/steps';
import type { Dialog } from './driver/facets.ts';
import { StepFailure } from './failure.ts';
import type { StepContext } from './steps/context.ts';
import { quote } from './wording.ts';

type Answer = StepFlags['dialog'];

const lateDialogMs = 2000;

/** Answers each dialog for the step that is running, or failing that, for the one that ran last. */
export class DialogDesk {
  private current?: { context: StepContext; answer: Answer; isAsked: boolean; isOver: boolean };
  /** Raised between two steps, and so left for the next one to report. */
  private unreported?: unknown;

  readonly handle = (dialog: Dialog): void => {
    try {
      void dialog.answer(this.answerTo(dialog));
    } catch (error) {
      void dialog.answer({ accept: false });
      if (this.current && !this.current.isOver) this.current.context.patience.stop(error);
      else this.unreported ??= error;
    }
  };

  async during(context: StepContext, answer: Answer, work: () => Promise<void>): Promise<void> {
    const current = { context, answer, isAsked: false, isOver: false };
    this.current = current;
    if (this.unreported !== undefined) context.patience.stop(this.unreported);
    this.unreported = undefined;
    try {
      await work();
    } finally {
      current.isOver = true;
    }
  }

  /** A step's dialog can come after a request or a timer, when the step itself is done. */
  async awaitExpected(): Promise<void> {
    const { current } = this;
    if (!current?.answer) return;
    await current.context.patience.holdWhile(
      () => (current.isAsked ? undefined : 'no dialog has opened'),
      lateDialogMs,
    );
    if (!current.isAsked)
      current.context.note('The step has an answer for a dialog, but raised none');
  }

  private answerTo({ kind, message, origin }: Dialog): { accept: boolean; text?: string } {
    const { context, answer } = this.current ?? {};
    const name =
      kind === 'beforeunload'
        ? 'the question whether to leave the page'
        : `the ${kind} ${quote(message)}`;
    if (!answer && (kind === 'confirm' || kind === 'prompt')) {
      throw new StepFailure(
        `The page raised ${name}, and the step has no answer. Give it "dialog: { accept: true }" or false`,
        { expected: 'no dialog', actual: name },
      );
    }
    if (this.current) this.current.isAsked = true;
    const accept = answer?.accept ?? true;
    context?.note(`${accept ? 'Accepted' : 'Dismissed'} ${name}`);
    if (!context || answer?.text === undefined || kind !== 'prompt') return { accept };
    const { variables } = context;
    variables.allow(variables.secretsIn(answer.text), origin);
    return { accept, text: expand(answer.text, variables.lookup) };
  }
}
