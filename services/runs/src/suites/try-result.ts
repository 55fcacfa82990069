import { clip, collapse } from '@matinee/basics';
import {
  decidingStep,
  placedSteps,
  type Result,
  type StepResult,
  type Verdict,
} from '@matinee/results';
import type { SuiteStep, SuiteTry } from './schemas.ts';

export type EndedResult = Result & { status: Verdict };

const pictureName = 'screenshot.png';
const detail = /^(Locator|Expected|Received)( [a-z]+)?: +\S.*/gm;

/** Lists and causes show an error's first line, where Jest and Playwright name only the matcher. */
function withHeadline(error: string): string {
  const [first = '', ...rest] = error.trim().split('\n');
  const details = first.includes('expect(') ? (error.match(detail) ?? []).slice(0, 3) : [];
  return [[first, ...details.map((line) => clip(collapse(line), 100))].join(' · '), ...rest].join(
    '\n',
  );
}

/** Nests the steps, and also gives them in the order in which they were sent. */
function stepsOf(sent: SuiteStep[]): { tree: StepResult[]; inOrder: StepResult[] } {
  const tree: StepResult[] = [];
  const around: StepResult[] = [];
  const seen = new Map<string, number>();
  const inOrder = sent.map(({ title, depth = 0, error, durationMs = 0, ...given }) => {
    const times = (seen.get(title) ?? 0) + 1;
    seen.set(title, times);
    const step: StepResult = {
      type: given.isAssertion ? 'assertion' : 'action',
      key: `${title} ${times}`,
      title,
      status: error === undefined ? 'passed' : 'failed',
      allowFail: given.wasCaught,
      startMs: given.startMs ?? 0,
      durationMs,
      error: error && withHeadline(error),
    };
    around.splice(depth);
    const parent = around.at(-1);
    (parent ? (parent.steps ??= []) : tree).push(step);
    around.push(step);
    return step;
  });
  return { tree, inOrder };
}

/** A try as a report shows it. */
export function resultOfTry(
  run: Pick<Result, 'id' | 'name' | 'engine'>,
  { status, error, durationMs, notes, steps = [], attachments = [] }: SuiteTry,
): { result: EndedResult; steps: StepResult[] } {
  const { tree, inOrder } = stepsOf(steps);
  const result: EndedResult = {
    ...run,
    status,
    error: error && withHeadline(error),
    durationMs,
    resultData: { extras: { steps: tree, notes } },
    artifacts: [],
  };
  const pictured = decidingStep(result) ?? placedSteps(result).at(-1);
  if (pictured && attachments.some(({ name }) => name === pictureName))
    pictured.step.screenshot = pictureName;
  return { result, steps: inOrder };
}
