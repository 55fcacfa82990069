import { readFileSync } from 'node:fs';
import { descendantsOf } from '../e2e/platform/support/processes.ts';

function ticksOf({ pid }) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return fields.slice(11, 15).map(Number);
  } catch {
    // It has just ended, and its time is now its parent's.
    return [];
  }
}

/** Of a process and its descendants, in milliseconds. Linux only. */
export function cpuTimeOf(pid) {
  return [{ pid }, ...descendantsOf(pid)]
    .flatMap(ticksOf)
    .reduce((sum, ticks) => sum + ticks * 10, 0);
}
