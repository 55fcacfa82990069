import { counted } from '@matinee/basics';
import {
  type AuditReport,
  auditSummary,
  describePlace,
  type ExerciseReport,
  exerciseSummary,
  formatMetric,
  perfMetricNames,
  type PerfMetrics,
  perfScales,
  placedSteps,
  type ReportedResult,
  type StepResult,
  type VisualAssessment,
  whereIs,
} from '@matinee/results';
import { oneLine, paint } from '../../style.ts';

const maxListed = 8;
const colours = { good: 'green', 'needs-improvement': 'yellow', poor: 'red' } as const;

const listed = (lines: string[], total: number): string[] =>
  [
    ...lines.slice(0, maxListed),
    ...(total > maxListed ? [`… and ${total - maxListed} more`] : []),
  ].map((line) => `  ${oneLine(line)}`);

function auditLines(report: AuditReport): string[] {
  const firsts = report.findings.filter(
    ({ rule }, at, all) => all.findIndex((other) => other.rule === rule) === at,
  );
  const lines = firsts.map(({ rule, severity, message, element }) => {
    const count =
      report.axe.rules.find(({ id }) => `axe:${id}` === rule)?.count ??
      report.findings.filter((other) => other.rule === rule).length;
    const others = count > 1 ? ` and ${count - 1} more` : '';
    return `${severity.padEnd(8)} ${message} (${rule}) at ${whereIs(element)}${others}`;
  });
  return [`Audit: ${auditSummary(report)}`, ...listed(lines, lines.length)];
}

function exerciseLines(report: ExerciseReport): string[] {
  const lines = report.left.map(
    ({ control, element, reason }) =>
      `left ${control ? `"${control}"` : whereIs(element)}: ${reason}`,
  );
  return [`Press and check: ${exerciseSummary(report)}`, ...listed(lines, report.leftCount)];
}

function perfLines(metrics: PerfMetrics): string[] {
  const { rating, ratings, url, requests, transferBytes } = metrics;
  const values = perfMetricNames.flatMap((name) => {
    const [value, own] = [metrics[name], ratings[name]];
    if (value === undefined || !own) return [];
    const text = `${perfScales[name].short} ${formatMetric(name, value)}`;
    return own === 'good' ? text : paint(colours[own], `${text} (${own})`);
  });
  const traffic = `${counted(requests, 'request')}, ${Math.round(transferBytes / 1000)} kB`;
  return [
    `Performance of ${oneLine(url)}: ${rating ? paint(colours[rating], rating) : 'not rated'}`,
    `  ${[...values, traffic].join(', ')}`,
  ];
}

function designLines({ notEvaluated, findings = [], ...review }: VisualAssessment): string[] {
  if (notEvaluated !== undefined)
    return [`Design: ${paint('yellow', 'not evaluated')}. ${oneLine(notEvaluated)}`];
  const lines = findings.map(({ severity, title }) => `${severity.padEnd(8)} ${title}`);
  return [`Design: ${review.score} of 100, ${review.verdict}`, ...listed(lines, lines.length)];
}

function reportLines(step: StepResult): string[] {
  const { audit, exercise, perfMetrics, visualAssess, type, status } = step;
  if (audit) return auditLines(audit);
  if (exercise) return exerciseLines(exercise);
  if (perfMetrics) return perfLines(perfMetrics);
  if (visualAssess) return designLines(visualAssess);
  return type === 'measurePerf' && status === 'passed' ? ['Performance: not measured'] : [];
}

/** What each page check of a run found, whatever the run came to. */
export function checkLines(result: ReportedResult): string[] {
  return placedSteps(result).flatMap(({ place, step }) => {
    const { status, notes = [] } = step;
    const [heading, ...rest] = reportLines(step);
    if (heading === undefined) return [];
    // The step that failed the run has had its cause and notes printed.
    const isTold = status === 'failed' && !step.allowFail;
    const remarks = isTold ? [] : [...(step.error?.split('\n') ?? []), ...notes];
    return [
      `${paint('dim', describePlace(place))}  ${heading}`,
      ...rest,
      ...remarks.map((remark) => paint('yellow', `  ${oneLine(remark)}`)),
    ];
  });
}
