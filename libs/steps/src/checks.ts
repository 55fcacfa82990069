import { z } from 'zod';
import { defineSteps } from './definition.ts';

/** The worst first. */
export const severities = ['critical', 'serious', 'moderate', 'minor'] as const;
export type Severity = (typeof severities)[number];

export const exerciseDefaults = { max: 6, follow: 0 };

export const auditFields = {
  failOn: z
    .enum(severities)
    .optional()
    .describe('Fails on a finding of this severity or worse. Without it, the step only reports.'),
};

export const exerciseLimits = z.strictObject({
  max: z.int().min(1).max(25).optional().describe('Presses for each screen. By default, 6.'),
  follow: z
    .int()
    .min(0)
    .max(8)
    .optional()
    .describe('How many links to the same site to follow. By default, 0.'),
});

const group = 'page';

export const pageChecks = defineSteps({
  audit: {
    group,
    needs: ['documents'],
    title: 'Audit accessibility',
    summary: 'Looks for what keeps people from using the page, in every frame.',
    traits: ['checks'],
    fields: auditFields,
  },
  exercise: {
    group,
    needs: ['documents', 'gate', 'navigation', 'network'],
    title: 'Press and check',
    summary: 'Presses the harmless forms and buttons of the page, and fails if one breaks.',
    traits: ['checks'],
    fields: {
      extras: exerciseLimits
        .optional()
        .describe(
          '`max` presses for each screen (6, up to 25), and links to `follow` (0, up to 8).',
        ),
    },
  },
  visualAssess: {
    group,
    needs: ['capture'],
    title: 'Assess design',
    summary: 'Has a vision model score the screen. It reports, and never fails.',
    fields: {
      prompt: z
        .string()
        .max(10_000)
        .optional()
        .describe('What to look for, in place of the general checklist.'),
    },
  },
  measurePerf: {
    group,
    needs: ['documents'],
    title: 'Measure performance',
    summary: 'Rates how the page loaded. A slow page is reported, and never fails.',
    fields: {},
  },
});
