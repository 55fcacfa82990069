import { readFileSync } from 'node:fs';

/** In megabytes, and 0 for a process that has ended. Linux only. */
export function residentMb({ pid }) {
  try {
    return /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
  } catch {
    return 0;
  }
}
