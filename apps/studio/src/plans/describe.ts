import { counted } from '@matinee/basics';
import cronstrue from 'cronstrue';
import type { Plan, PlanRun } from './queries.ts';

export function describeSelection({ tests, markdown = [] }: Plan): string {
  const { ids = [], folders = [], tags = [] } = tests;
  const written = markdown.map((path) => `Markdown ${path}`);
  if (folders.includes('')) return ['Every test', ...written].join(' · ');
  return [
    ...folders.map((folder) => `Folder ${folder}`),
    ...tags.map((tag) => `Tag ${tag}`),
    ...(ids.length > 0 ? [counted(ids.length, 'chosen test')] : []),
    ...written,
  ].join(' · ');
}

export function describeCron(cron: string): string {
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true });
  } catch {
    return cron;
  }
}

export function describeSchedule({ schedule }: Plan): string {
  if (!schedule) return 'When asked';
  return `${schedule.paused ? 'Paused: ' : ''}${describeCron(schedule.cron)} (${schedule.timezone})`;
}

export const describeCounts = ({ counts, error }: PlanRun): string =>
  error ??
  Object.entries(counts)
    .map(([status, count]) => `${count} ${status}`)
    .join(', ');

export const timeIn = (time: string, timeZone?: string): string =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'full', timeStyle: 'short', timeZone });
