import { oneLine } from '../style.ts';

const maxListed = 20;

/** Says what a command that otherwise did its work had to leave, and fails it. */
export function reportFindings(headline: string, names: string[]): void {
  if (names.length === 0) return;
  const more = names.length > maxListed ? [`and ${names.length - maxListed} more`] : [];
  console.error([headline, ...names.slice(0, maxListed).map(oneLine), ...more].join('\n  '));
  process.exitCode = 1;
}
