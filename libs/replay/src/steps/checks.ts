import { messageOf } from '@matinee/basics';
import { audit, exercise, findingsFrom, measurePerf } from '@matinee/checks';
import { type ExerciseReport, whereIs } from '@matinee/results';
import { defaults, exerciseDefaults, type Step, type StepOf } from '@matinee/steps';
import { StepFailure } from '../failure.ts';
import { adviceMs } from '../model.ts';
import { unlessAborted } from '../time-limit.ts';
import { facet, type Handlers } from './context.ts';
import { exerciseBrowser } from './exercise-browser.ts';
import { dismissOverlays } from './overlays.ts';

const auditMs = 60_000;
const messageMs = 60_000;
const launchMs = 30_000;
const waitsForPress = 3;
const maxTimerMs = 2e9;
const maxNamed = 5;

/** An exercise has the timeout for each wait, and this many of them in all. */
function waitsIn({ extras }: StepOf<'exercise'>): number {
  const { max = exerciseDefaults.max, follow = exerciseDefaults.follow } = extras ?? {};
  return waitsForPress * (max + 2) * (follow + 1);
}

/** How long a step may take, given the timeout that applies to it. */
export function timeFor(step: Step, timeoutMs: number): number {
  if (step.type === 'wait') return step.ms ?? timeoutMs;
  if (step.type === 'sms' || step.type === 'assertSMS')
    return step.timeoutMs ?? Math.max(timeoutMs, messageMs);
  if (step.type === 'launch' || step.type === 'deepLink')
    return step.timeoutMs ?? Math.max(timeoutMs, launchMs);
  if (step.type === 'longPress') return timeoutMs + (step.ms ?? 0);
  if (step.type === 'audit') return step.timeoutMs ?? Math.max(timeoutMs, auditMs);
  if (step.type !== 'exercise') return timeoutMs;
  return Math.min(
    maxTimerMs,
    (step.timeoutMs ?? Math.max(timeoutMs, defaults.timeoutMs)) * waitsIn(step),
  );
}

const withRest = (lines: string[], total: number): string[] => [
  ...lines.slice(0, maxNamed).map((line) => `  ${line}`),
  ...(total > maxNamed ? [`  … and ${total - maxNamed} more`] : []),
];

export const checkSteps: Handlers<'audit' | 'exercise' | 'measurePerf' | 'visualAssess'> = {
  async audit({ failOn }, context) {
    const { driver, deadline } = context;
    await context.settling.settle(context);
    await dismissOverlays(context);
    const top = await facet(driver, 'documents').top();
    const report = await audit(top, deadline.leftMs).catch((error: unknown) => {
      throw new Error(`The page couldn't be audited: ${messageOf(error)}`);
    });
    context.attach({ audit: report });
    const { skipped } = report.axe;
    if (skipped !== undefined) context.note(skipped);
    if (failOn === undefined) return;
    const { count, findings } = findingsFrom(report, failOn);
    const lines = findings.map(
      ({ severity, message, rule, element }) =>
        `${severity}: ${message} (${rule}) at ${whereIs(element)}`,
    );
    if (count > 0)
      throw new StepFailure(
        [
          `Expected no finding that is ${failOn} or worse, but the audit has ${count}`,
          ...withRest(lines, count),
        ].join('\n'),
      );
    if (skipped !== undefined)
      throw new Error(`The audit is incomplete, so it can't pass. ${skipped}`);
  },

  async exercise(step, context) {
    const { max = exerciseDefaults.max, follow = exerciseDefaults.follow } = step.extras ?? {};
    await context.settling.settle(context);
    await dismissOverlays(context);
    const report: ExerciseReport = { screens: [], presses: [], left: [], leftCount: 0 };
    const { signal } = context.deadline;
    const attach = (): void => context.attach({ exercise: structuredClone(report) });
    signal.addEventListener('abort', attach);
    const browsing = exerciseBrowser(
      context,
      Math.round(context.deadline.timeoutMs / waitsIn(step)),
    );
    await exercise(browsing, { max, follow }, report).finally(() => {
      signal.removeEventListener('abort', attach);
      if (!signal.aborted) attach();
    });
    const broken = report.presses.filter(({ problem }) => problem);
    if (report.presses.length === 0)
      context.note('Nothing was pressed, so nothing is known to work');
    const lines = broken.map(({ reproduction }) => reproduction);
    const [first] = broken;
    if (!first) return;
    const others = broken.length > 1 ? `, and ${broken.length - 1} more broke` : '';
    throw new StepFailure(
      [
        `After a press on "${first.control}", ${first.outcome}${others}`,
        ...withRest(lines, lines.length),
        ...(broken.every(({ problem }) => problem === 'exception')
          ? ['To only warn of this, give the step allowFail: true']
          : []),
      ].join('\n'),
    );
  },

  async visualAssess({ prompt }, context) {
    const { driver, deadline, modelClient } = context;
    await context.settling.settle(context);
    await dismissOverlays(context);
    deadline.allow(adviceMs);
    const visualAssess = await modelClient?.assess(driver, prompt);
    context.attach({
      visualAssess: visualAssess ?? { notEvaluated: 'In a live session, ask for a visual review' },
    });
  },

  async measurePerf(_step, context) {
    const { driver, deadline, note } = context;
    async function measure(): Promise<void> {
      await context.settling.settle(context);
      const top = await facet(driver, 'documents').top();
      context.attach({ perfMetrics: await measurePerf(top, deadline.leftMs, note) });
    }
    const overdue = AbortSignal.timeout(Math.ceil(deadline.leftMs) + 2000);
    await unlessAborted(measure(), overdue).catch((error: unknown) =>
      note(
        `The page couldn't be measured: ${overdue.aborted ? 'it gave no answer' : messageOf(error)}`,
      ),
    );
  },
};
