import { clip, counted } from '@matinee/basics';
import {
  artifactNames,
  decidingStep,
  describePlace,
  laterFailures,
  type PlacedStep,
  placedSteps,
  type ReportedResult,
} from '@matinee/results';
import { refusalLines } from '../../heal/after-run.ts';
import { oneLine, paint } from '../../style.ts';
import type { PlannedRun } from '../suite.ts';

const stepsBefore = 3;

function stepLine({ place, step }: PlacedStep): string {
  return oneLine(`${describePlace(place)}  ${step.title}`);
}

/** The failed step, after the few that led to it. */
function lastSteps(result: ReportedResult, failed: PlacedStep): string[] {
  const steps = placedSteps(result);
  const earlier = steps
    .slice(
      0,
      steps.findIndex(({ step }) => step === failed.step),
    )
    .filter(({ step }) => step.status === 'passed' && !step.steps)
    .slice(-stepsBefore);
  return [
    ...earlier.map((step) => paint('dim', `✓ ${stepLine(step)}`)),
    paint(['red', 'bold'], `✗ ${stepLine(failed)}`),
  ];
}

function causeLines(cause: string): string[] {
  const [first = '', ...rest] = cause.split('\n').map(oneLine);
  return [paint('red', first), ...rest];
}

function pointers(
  run: PlannedRun | undefined,
  result: ReportedResult,
  failed?: PlacedStep,
): string[] {
  const urlOf = (wanted?: string): string | undefined =>
    result.artifacts.find(({ name }) => name === wanted)?.url;
  const { console: logged, seed } = result.resultData.extras;
  const line = failed && run?.lineOf([failed.place.phase, ...failed.place.path.slice(0, 1)]);
  const trace = urlOf(artifactNames.trace);
  const consoleFile = logged?.errors ? urlOf(artifactNames.console) : undefined;
  const usesSeed = /\{\{\s*random\./.test(JSON.stringify(run?.script ?? result.resultData));
  const row = Object.entries(run?.rowVars ?? {}).map(
    ([name, value]) => `${name}=${JSON.stringify(clip(value, 40))}`,
  );
  return Object.entries({
    Test: line ? `${run?.file}:${line}` : run?.file,
    Row: clip(row.join(' '), 400),
    Report: result.reportUrl,
    Picture: urlOf(failed?.step.screenshot),
    Page: urlOf(artifactNames.pageTree),
    Video: urlOf(artifactNames.video),
    Console: consoleFile && `${consoleFile} (${counted(logged?.errors ?? 0, 'error')})`,
    Network: urlOf(artifactNames.network),
    // The viewer can't sign in to a server, whose report has a viewer of its own.
    Trace: trace && (result.reportUrl ? trace : `npx playwright-core show-trace ${trace}`),
    Repeat: usesSeed && seed && `--seed ${seed}`,
  }).flatMap(([label, value]) =>
    value ? `${paint('dim', label.padEnd(8))} ${oneLine(value)}` : [],
  );
}

/** The likeliest cause, then what speaks for it. */
function diagnosisLines({ diagnosis }: ReportedResult, told: string): string[] {
  if (!diagnosis || diagnosis.cause.kind === 'infrastructure') return [];
  const { cause, otherCauses, lastPass } = diagnosis;
  const isTheStep = told.startsWith(cause.headline.replace(/…$/, ''));
  const details = [
    ...(isTheStep ? [] : cause.evidence),
    ...(lastPass?.commitRange ? [`Commits since the last pass: ${lastPass.commitRange}`] : []),
    ...otherCauses.slice(0, 2).map(({ headline }) => `Also: ${headline}`),
  ];
  return [
    paint('bold', oneLine(cause.headline)),
    ...details.map((line) => paint('dim', oneLine(line))),
    '',
  ];
}

/** Which step failed, why, and where to look next. */
export function failureLines(run: PlannedRun | undefined, result: ReportedResult): string[] {
  const failed = decidingStep(result);
  const cause = failed?.step.error ?? result.error ?? `The run was ${result.status}.`;
  return [
    ...diagnosisLines(result, cause),
    ...(failed ? [...lastSteps(result, failed), ''] : []),
    ...causeLines(cause),
    ...(failed ? refusalLines(failed.step) : []),
    ...(failed?.step.notes ?? []).map((note) => paint('yellow', oneLine(note))),
    ...laterFailures(result).flatMap((later) => [
      '',
      paint(['red', 'bold'], `✗ ${stepLine(later)}`),
      ...causeLines(later.step.error?.split('\n', 1)[0] ?? ''),
    ]),
    '',
    ...pointers(run, result, failed),
  ];
}
