import type { ReactElement } from 'react';

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 999_500) return `${Math.round(bytes / 1000)} kB`;
  return bytes < 999_950_000 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export const formatDay = (time: string | Date): string =>
  new Date(time).toLocaleDateString('en', { dateStyle: 'medium' });

const relative = new Intl.RelativeTimeFormat('en');

function inWords(date: Date): string {
  const minutes = Math.trunc((date.getTime() - Date.now()) / 60_000);
  const hours = Math.trunc(minutes / 60);
  const days = Math.round(hours / 24);
  if (minutes === 0) return 'just now';
  if (hours === 0) return relative.format(minutes, 'minute');
  if (Math.abs(hours) < 24) return relative.format(hours, 'hour');
  if (Math.abs(days) <= 30) return relative.format(days, 'day');
  return formatDay(date);
}

/** Such as "5 minutes ago", with the exact time on hover. */
export function TimeAgo({ time, className }: { time: string; className?: string }): ReactElement {
  const date = new Date(time);
  return (
    <time dateTime={time} title={date.toLocaleString()} className={className}>
      {inWords(date)}
    </time>
  );
}
