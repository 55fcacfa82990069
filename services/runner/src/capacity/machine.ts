import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';

export interface Machine {
  cores: number;
  memoryBytes: number;
}

export interface Load {
  /** Shares of the whole, from 0 to 1. */
  cpu: number;
  memory: number;
}

function numbersIn(path: string): number[] {
  try {
    return readFileSync(path, 'utf8').trim().split(' ').map(Number);
  } catch {
    return [];
  }
}

/** What this process may use: the machine's cores and memory, or its cgroup's limits where they are lower. */
export function measureMachine(cgroup = '/sys/fs/cgroup'): Machine {
  const [quota = -1, period = 1] = [
    ...numbersIn(`${cgroup}/cpu.max`),
    ...numbersIn(`${cgroup}/cpu/cpu.cfs_quota_us`),
    ...numbersIn(`${cgroup}/cpu/cpu.cfs_period_us`),
  ];
  return {
    cores: Math.min(availableParallelism(), quota > 0 ? quota / period : Infinity),
    memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
  };
}

function cpuTimes(): { idle: number; all: number } {
  const times = cpus().map((cpu) => cpu.times);
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  return {
    idle: sum(times.map(({ idle }) => idle)),
    all: sum(times.flatMap((own) => Object.values(own))),
  };
}

/** Gives a function that measures the load since it was last called. */
export function loadMeter({ memoryBytes }: Machine): () => Load {
  let last = cpuTimes();
  let cpu = 0;
  return () => {
    const now = cpuTimes();
    // Less than a second says little, so the last figure stands.
    if (now.all - last.all >= 1000 * cpus().length) {
      cpu = 1 - (now.idle - last.idle) / (now.all - last.all);
      last = now;
    }
    return { cpu, memory: Math.min(1, Math.max(0, 1 - process.availableMemory() / memoryBytes)) };
  };
}
