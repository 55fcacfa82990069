import { severities } from '@matinee/steps';
import { z } from 'zod';
import { visualAssessSchema } from './advice.ts';
import { boxSchema } from './visual.ts';

const elementSchema = z.object({
  preview: z.string().describe('Its opening tag and text.'),
  selector: z.string().describe('CSS, which passes through shadow roots as a target does.'),
  frames: z.array(z.string()).optional().describe('CSS for each frame around it, outermost first.'),
  box: boxSchema.optional().describe('Where it was, from the top left of the viewport.'),
});
export type CheckedElement = z.infer<typeof elementSchema>;

const severity = z.enum(severities);

const auditSchema = z
  .object({
    url: z.string(),
    counts: z
      .object({ critical: z.int(), serious: z.int(), moderate: z.int(), minor: z.int() })
      .describe('Of all findings, also those that are not listed.'),
    findings: z
      .array(
        z.object({
          rule: z.string().describe("`axe:` and a rule of axe-core, or one of Matinee's own."),
          severity,
          message: z.string(),
          detail: z.string().optional(),
          helpUrl: z.string().optional(),
          element: elementSchema,
        }),
      )
      .describe('The worst first.'),
    undecided: z.int().describe('How many texts have a contrast that could not be worked out.'),
    axe: z.object({
      version: z.string().optional(),
      skipped: z
        .string()
        .optional()
        .describe("Why axe-core didn't run, on the page or in a frame."),
      rules: z.array(
        z.object({
          id: z.string(),
          severity,
          help: z.string(),
          helpUrl: z.string(),
          count: z.int(),
        }),
      ),
    }),
  })
  .meta({ id: 'AuditReport' });
export type AuditReport = z.infer<typeof auditSchema>;
export type AuditFinding = AuditReport['findings'][number];

const control = { url: z.string(), control: z.string(), element: elementSchema };

const exerciseSchema = z
  .object({
    screens: z.array(z.string()).describe('The address of each screen that was visited.'),
    presses: z.array(
      z.object({
        ...control,
        way: z.enum(['empty', 'firstEntry', 'filled', 'button', 'link']),
        problem: z
          .enum(['error', 'exception', 'blank', 'signIn', 'lostSave', 'noAnswer'])
          .optional(),
        outcome: z.string().describe('What came of it, in words.'),
        reproduction: z.string(),
      }),
    ),
    left: z
      .array(
        z.object({
          ...control,
          kind: z.enum(['destructive', 'unreadable', 'limit', 'unreachable']),
          reason: z.string(),
        }),
      )
      .describe(
        'Controls that were left alone, or stopped. Nothing is known of whether they work.',
      ),
    leftCount: z.int().describe('Also counts those that are not listed.'),
  })
  .meta({ id: 'ExerciseReport' });
export type ExerciseReport = z.infer<typeof exerciseSchema>;
export type Press = ExerciseReport['presses'][number];
export type LeftControl = ExerciseReport['left'][number];

/** The best first. */
export const ratings = ['good', 'needs-improvement', 'poor'] as const;
export type Rating = (typeof ratings)[number];

/** Each metric's name, and the values up to which it is good, and not yet poor. */
export const perfScales = {
  lcp: { title: 'Largest contentful paint', short: 'LCP', limits: [2500, 4000] },
  cls: { title: 'Cumulative layout shift', short: 'CLS', limits: [0.1, 0.25] },
  fcp: { title: 'First contentful paint', short: 'FCP', limits: [1800, 3000] },
  ttfb: { title: 'Time to first byte', short: 'TTFB', limits: [800, 1800] },
  domContentLoaded: { title: 'DOMContentLoaded', short: 'DCL', limits: [2000, 4000] },
  load: { title: 'Load', short: 'Load', limits: [3000, 6000] },
} as const;
export type PerfMetric = keyof typeof perfScales;
export const perfMetricNames = Object.keys(perfScales) as PerfMetric[];

const time = z.number().optional().describe('In milliseconds.');
const traffic = { requests: z.int(), transferBytes: z.int() };

export const perfMetricsSchema = z
  .object({
    url: z.string().describe('The address that the document was loaded from.'),
    lcp: time,
    cls: z.number().optional(),
    fcp: time,
    ttfb: time,
    domContentLoaded: time,
    load: time,
    ratings: z.partialRecord(z.enum(perfMetricNames), z.enum(ratings)),
    rating: z.enum(ratings).optional().describe('The worst rating of LCP, CLS, FCP and TTFB.'),
    ...traffic,
    byType: z.record(z.string(), z.object(traffic)),
    unsized: z.int().describe('Requests whose size another origin keeps to itself.'),
  })
  .meta({ id: 'PerfMetrics' });
export type PerfMetrics = z.infer<typeof perfMetricsSchema>;

/** What the page checks add to a step's result. */
export const checkFields = {
  audit: auditSchema.optional(),
  exercise: exerciseSchema.optional(),
  perfMetrics: perfMetricsSchema.optional(),
  visualAssess: visualAssessSchema.optional(),
};
export type CheckReports = z.infer<z.ZodObject<typeof checkFields>>;

export function formatMetric(metric: PerfMetric, value: number): string {
  if (metric === 'cls') return String(Number(value.toFixed(3)));
  return value < 999.5 ? `${Math.round(value)} ms` : `${(value / 1000).toFixed(2)} s`;
}

export function auditSummary({ counts }: AuditReport): string {
  const found = severities.filter((each) => counts[each] > 0);
  return found.map((each) => `${counts[each]} ${each}`).join(', ') || 'no findings';
}

export function exerciseSummary({ presses, leftCount }: ExerciseReport): string {
  const broken = presses.filter(({ problem }) => problem).length;
  return `${presses.length} pressed, ${broken} broke, ${leftCount} left alone`;
}

export const whereIs = ({ frames = [], selector }: CheckedElement): string =>
  [...frames, selector].join(' › ');

/** The fields of a report that hold only Matinee's own words, which no secret may change. */
export const ownCheckFields: ReadonlySet<string> = new Set([
  'severity',
  'way',
  'problem',
  'kind',
  'rating',
  'verdict',
  'image',
  ...perfMetricNames,
]);
