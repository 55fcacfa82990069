import { counted } from '@matinee/basics';
import { answersIn, type DialogAnswer, expand, type StepFlags } from '@matinee/steps';
import type { Dialog } from './driver/facets.ts';
import { StepFailure } from './failure.ts';
import { NotYet } from './step-deadline.ts';
import { lacking, type StepContext } from './steps/context.ts';
import { quote } from './wording.ts';

const hasLeft = ({ trafficLog }: StepContext): boolean =>
  trafficLog.requests.some(
    ({ action, exchange }) =>
      action === trafficLog.actions.latest && exchange.resourceType === 'document',
  );

/** A step's `dialog`, and how many dialogs it has answered. */
export class DialogAnswers {
  private readonly answers: DialogAnswer[];
  private readonly isList: boolean;
  private used = 0;

  constructor(dialog: NonNullable<StepFlags['dialog']>) {
    this.answers = answersIn(dialog);
    this.isList = Array.isArray(dialog);
  }

  /** A dialog can come after a request or a timer, when its step is done. */
  async awaitAll(context: StepContext): Promise<void> {
    const { answers } = this;
    const { driver } = context;
    if (this.used < answers.length) await context.settling.settle(context);
    const goal = `the step to raise ${answers.length === 1 ? 'a dialog' : counted(answers.length, 'dialog')}`;
    await context.deadline.until(goal, () => {
      if (answers.slice(this.used).every(({ optional }) => optional)) return undefined;
      if (driver.dialogs?.neverAsksToLeave && hasLeft(context))
        throw lacking(driver, 'beforeunload');
      const opened = this.used === 0 ? 'none opened' : `only ${this.used} opened`;
      return new NotYet(`${opened}. If it may not, give its answer "optional: true"`);
    });
  }

  /** A single answer serves every dialog of its step. */
  take(): DialogAnswer | undefined {
    return this.answers[this.isList ? this.used++ : (this.used++, 0)];
  }
}

/** Answers each dialog for the step that is running, or failing that, for the one that ran last. */
export class DialogHandler {
  private current?: { context: StepContext; answers?: DialogAnswers; isOver: boolean };
  /** Raised between two steps, and so left for the next one to report. */
  private unreported?: unknown;

  readonly handle = (dialog: Dialog): void => {
    try {
      void dialog.answer(this.answerTo(dialog));
    } catch (error) {
      void dialog.answer({ accept: false });
      if (this.current && !this.current.isOver) this.current.context.deadline.stop(error);
      else this.unreported ??= error;
    }
  };

  async during(
    context: StepContext,
    answers: DialogAnswers | undefined,
    work: () => Promise<void>,
  ): Promise<void> {
    const current = { context, answers, isOver: false };
    this.current = current;
    if (this.unreported !== undefined) context.deadline.stop(this.unreported);
    this.unreported = undefined;
    try {
      await work();
    } finally {
      current.isOver = true;
    }
  }

  private answerTo({ kind, message, origin }: Dialog): { accept: boolean; text?: string } {
    const { context, answers } = this.current ?? {};
    const answer = answers?.take();
    const name =
      kind === 'beforeunload'
        ? 'the question whether to leave the page'
        : `the ${kind} ${quote(message)}`;
    if (!answer && (kind === 'confirm' || kind === 'prompt')) {
      throw new StepFailure(
        answers
          ? `The page raised ${name}, and the step has no answer left. Add one to its "dialog" list`
          : `The page raised ${name}, and the step has no answer. Give it "dialog: { accept: true }" or false`,
        { expected: 'no dialog', actual: name },
      );
    }
    const accept = answer?.accept ?? true;
    context?.note(`${accept ? 'Accepted' : 'Dismissed'} ${name}`);
    if (!context || answer?.text === undefined || kind !== 'prompt') return { accept };
    const { variables } = context;
    const secrets = variables.secretsIn(answer.text);
    variables.allow(secrets, origin);
    context.bound?.beforePrompt(variables.bound(secrets), origin);
    return { accept, text: expand(answer.text, variables.lookup) };
  }
}
