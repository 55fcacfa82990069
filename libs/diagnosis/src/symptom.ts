import {
  describePlace,
  isChangedScreen,
  isFailedByWarnings,
  type StepResult,
} from '@matinee/results';
import {
  appError,
  firstLine,
  gist,
  type FailureContext,
  type PossibleCause,
} from './failure-context.ts';
import { changedPart } from './screens.ts';

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

interface Reading {
  errorClass: string;
  /** Of what the step found, or else of its error. */
  pattern: RegExp;
  kind: PossibleCause['kind'];
  weight: number;
  /** What the target is, worded to follow "is". By default, the step's own words. */
  state?: (found: RegExpExecArray) => string;
  /** The same thing in the way stops many targets. */
  isShared?: boolean;
}

const target = { kind: 'target', weight: 50 } as const;
const readings: Reading[] = [
  { errorClass: 'Unexpected dialog', pattern: /^The page raised /, kind: 'message', weight: 92 },
  { errorClass: 'Page crashed', pattern: /^The page crashed/, kind: 'step', weight: 97 },
  { errorClass: 'Server error', pattern: appError, kind: 'request', weight: 60 },
  {
    errorClass: 'Page did not load',
    pattern: /(couldn't be opened|didn't load within|to answer with .*, but it answered)/,
    kind: 'request',
    weight: 60,
  },
  {
    errorClass: 'Timeout',
    pattern: /^The (page didn't respond|run reached its limit)/,
    kind: 'step',
    weight: 62,
  },
  { errorClass: 'Script error', pattern: /^The script threw/, kind: 'step', weight: 45 },
  {
    ...target,
    errorClass: 'Target not found',
    pattern: /, but (nothing on the page matches it|its (scope|frame), .* is not there)/,
    state: ([, , part]) => (part ? `without its ${part}` : 'missing'),
  },
  {
    ...target,
    errorClass: 'Target not unique',
    pattern: /, but (\d+) visible elements match/,
    weight: 70,
    state: ([, count]) => `on the page ${count} times`,
  },
  {
    ...target,
    errorClass: 'Target covered',
    pattern: /, but (?:it|its frame) is (covered by .*)/,
    weight: 72,
    state: ([, cover = '']) => cover,
    isShared: true,
  },
  {
    ...target,
    errorClass: 'Target hidden',
    pattern: /, but (it|every match) is (hidden|fully transparent|clipped away)/,
    state: () => 'hidden',
  },
  {
    ...target,
    errorClass: 'Target disabled',
    pattern: /, but it is (disabled|read-only)/,
    state: ([, state = '']) => state,
  },
];

const classByType: Record<string, string> = {
  visualCheckpoint: 'Visual difference',
  audit: 'Accessibility findings',
  exercise: 'Broken control',
  needsReview: 'Unfinished test',
};

function refusalOf({ healRefusal }: StepResult): string[] {
  if (!healRefusal) return [];
  const { before, nearest, reason } = healRefusal;
  return [
    `It was ${before.description}`,
    ...nearest.slice(0, 2).map(({ description }) => `The page now has ${description}`),
    `Not healed: ${reason}`,
  ];
}

/** The sentence in which a step says what the page has in place of its target. */
function nearMissIn({ actual = '' }: StepResult): string {
  const [sentence = ''] =
    /\. The closest (is|are) .*?(?=\. With exact: false|$)/.exec(actual) ?? [];
  return firstLine(sentence);
}

function told(
  context: FailureContext,
  step: StepResult,
  error: string,
): Omit<PossibleCause, 'evidence'> & { errorClass: string } {
  if (isChangedScreen(step)) {
    const identity = changedPart(context, step);
    return { errorClass: 'Visual difference', kind: 'step', weight: 62, headline: error, identity };
  }
  // Its requests were kept from the app, so whatever the page then says is no cause.
  const [, withheld] =
    /(?:In its place, |what it did before, but |but (?=it has changed places|after the heal))(.*)/.exec(
      step.error ?? '',
    ) ?? [];
  if (withheld !== undefined) {
    const headline = firstLine(
      `${capital(step.subject ?? 'its target')} is not what it was: ${withheld}`,
      300,
    );
    return {
      errorClass: 'Target changed',
      kind: 'target',
      weight: 200,
      headline,
      identity: step.subject ?? step.title,
    };
  }
  for (const { errorClass, pattern, kind, weight, state, isShared } of readings) {
    const found = pattern.exec(error);
    if (!found) continue;
    if (!state || !step.subject)
      return { errorClass, kind, weight, headline: error, identity: context.gist(error) };
    const isAgain = context.failed && context.counterpartOf(context.failed);
    return {
      errorClass,
      kind,
      weight,
      headline: `${capital(step.subject)} is ${isAgain ? 'now ' : ''}${state(found)}${nearMissIn(step)}`,
      identity: isShared ? context.gist(state(found)) : `${step.subject} ${errorClass}`,
    };
  }
  const isCheck = step.type.startsWith('assert');
  const errorClass = classByType[step.type] ?? (isCheck ? 'Wrong value' : 'Action failed');
  // A picture that differs, or a check's own findings, say more than most of what goes with them.
  const weight = classByType[step.type] ? 62 : 40;
  return {
    errorClass,
    kind: isCheck ? 'value' : 'step',
    weight,
    headline: error,
    identity: step.type === 'visualCheckpoint' ? context.gist(error) : step.title,
  };
}

/** What the failed step itself says. It is the cause when nothing better explains it. */
export function symptomOf(context: FailureContext): PossibleCause & { errorClass: string } {
  const { failed, failure } = context;
  if (!failed) {
    const headline = firstLine(failure.result.error ?? `The run was ${failure.result.status}`);
    const identity = gist(headline);
    const errorClass = isFailedByWarnings(failure.result) ? 'Warnings' : 'Other';
    return { errorClass, kind: 'step', weight: 40, headline, identity, evidence: [] };
  }
  const { step, place } = failed;
  return {
    ...told(context, step, firstLine(step.error ?? 'The step failed', 300)),
    evidence: [
      `${capital(describePlace(place))}: ${step.title}`,
      ...refusalOf(step),
      ...(step.page ? [`The page was at ${firstLine(step.page.url)}`] : []),
    ],
  };
}

const soundsWrong =
  /error|fail|wrong|invalid|incorrect|denied|expired|required|unable|unavailable|sorry|cannot|\bnot?\b|n['’]t\b/i;

/** What the app told its user. Some pages always show an alert, so one counts only if it complains. */
export function messageSuspects(context: FailureContext): PossibleCause[] {
  const { failed } = context;
  const refusals = (failed?.step.page?.invalidFields ?? []).map((name): PossibleCause => ({
    kind: 'message',
    headline: `The browser turns down the field "${firstLine(name)}" as empty or invalid`,
    identity: `invalid ${gist(name)}`,
    weight: 61,
    evidence: ["It doesn't send a form that has such a field"],
  }));
  const complaints = (failed?.step.page?.alerts ?? [])
    .filter((alert) => soundsWrong.test(alert) && !failed?.step.error?.includes(alert))
    .map((alert): PossibleCause => ({
      kind: 'message',
      headline: `The page says "${firstLine(alert)}"`,
      identity: context.gist(alert),
      weight: 64,
      evidence: ['It showed this as an alert when the step failed'],
    }));
  return [...complaints, ...refusals];
}
