import { Cron } from 'croner';
import { z } from 'zod';

export const timesFields = {
  cron: z
    .string()
    .min(1)
    .max(200)
    .describe('Minute, hour, day, month and weekday, such as `0 3 * * 1-5`.'),
  timezone: z.string().min(1).max(100).default('UTC').describe('Such as `Europe/Berlin`.'),
};

interface Times {
  cron: string;
  timezone: string;
}

export function nextTimes({ cron, timezone }: Times, count: number, after = new Date()): Date[] {
  return new Cron(cron, { timezone, mode: '5-part' }).nextRuns(count, after);
}

export function checkTimes({ cron, timezone }: Times, context: z.RefinementCtx): void {
  const refuse = (field: keyof Times, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  if (!Cron.validate('* * * * *', { timezone }).valid)
    return refuse('timezone', `"${timezone}" is not a time zone, such as Europe/Berlin`);
  // The library would take anything with a colon for a single date.
  if (cron.includes(':') || !/^(@\w+|\S+(\s+\S+){4})$/.test(cron.trim()))
    return refuse('cron', 'needs five fields: minute, hour, day, month and weekday');
  const check = Cron.validate(cron, { mode: '5-part' });
  if (!check.valid) return refuse('cron', check.message.replace(/^CronPattern: /, ''));
  if (nextTimes({ cron, timezone }, 1).length === 0) refuse('cron', 'matches no date');
}

export const scheduleSchema = z
  .strictObject({ ...timesFields, paused: z.boolean().optional() })
  .superRefine(checkTimes);
type Schedule = z.infer<typeof scheduleSchema>;

export function dueTime(schedule: Schedule | undefined): Date | null {
  return schedule && !schedule.paused ? (nextTimes(schedule, 1)[0] ?? null) : null;
}
