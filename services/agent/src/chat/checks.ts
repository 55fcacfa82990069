import { auditSummary, exerciseSummary, whereIs } from '@matinee/results';
import { exerciseLimits } from '@matinee/steps';
import { z } from 'zod';
import { Declined, tool, type Tool } from '../loop/loop.ts';
import type { Page } from '../loop/page.ts';

const record = z
  .boolean()
  .optional()
  .describe('Also makes it a step, if the person asks for that.');

/** The page checks that a person can ask for in a chat. */
export function checkTools(page: Page): Tool[] {
  return [
    tool(
      'audit',
      'Finds the accessibility problems of the page as it is.',
      z.strictObject({ record }),
      async (request) => {
        const body = { record: false, ...request };
        const { audit } = await page.call('POST /live-sessions/{id}/audit', { body });
        if (!audit) throw new Declined('The page gave no report');
        const title = auditSummary(audit);
        const lines = [
          title,
          audit.axe.skipped ? `Not everything was checked: ${audit.axe.skipped}` : [],
          audit.findings.map(
            ({ severity, rule, message, element }) =>
              `${severity} ${rule}: ${message}, at ${whereIs(element)}`,
          ),
        ];
        return { title, text: lines.flat().join('\n') };
      },
    ),
    tool(
      'exercise',
      "Sends the page's harmless forms with made-up values, presses its buttons, and says which break. It writes to the app, so use it only when asked.",
      exerciseLimits.extend({ record }),
      async (request) => {
        const body = { record: false, ...request };
        const { exercise } = await page.call('POST /live-sessions/{id}/exercise', { body });
        if (!exercise) throw new Declined('The page gave no report');
        const title = exerciseSummary(exercise);
        const lines = [
          title,
          exercise.presses.flatMap(({ problem, reproduction }) =>
            problem ? `Broke: ${reproduction}` : [],
          ),
          exercise.left.map(({ control, reason }) => `Left alone: ${control}: ${reason}`),
        ];
        return { title, text: lines.flat().join('\n') };
      },
    ),
  ];
}
