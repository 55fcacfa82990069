import type { Load, Machine } from './machine.ts';

// A test waits for its app much of the time, so a core carries two.
const slotsPerCore = 2;
const bytesPerSlot = 400e6;
const reservedBytes = 500e6;

export function slotsFor({ cores, memoryBytes }: Machine): number {
  return Math.max(
    1,
    Math.floor(Math.min(cores * slotsPerCore, (memoryBytes - reservedBytes) / bytesPerSlot)),
  );
}

/** The jobs that it holds, and as many more as what is idle can carry. Never none, so work always moves. */
export function slotsUnder(load: Load, machine: Machine, held: number): number {
  const idle = {
    cores: machine.cores * (1 - load.cpu),
    bytes: machine.memoryBytes * (1 - load.memory),
  };
  const room = Math.min(
    Math.round(idle.cores * slotsPerCore),
    Math.floor(idle.bytes / bytesPerSlot),
  );
  return Math.max(1, Math.min(slotsFor(machine), held + room));
}
