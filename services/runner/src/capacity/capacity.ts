import { arch, platform } from 'node:os';
import type { Offer } from '@matinee/contracts';
import { Injectable } from '@nestjs/common';
import { RunnerSettings } from '../runner-settings.ts';
import { Engines } from './engines.ts';
import { hourOfWeek } from './hours.ts';
import { loadMeter, measureMachine } from './machine.ts';
import { slotsUnder } from './slots.ts';

type Offered = Pick<Offer, 'labels' | 'engineSlots' | 'slots' | 'cpu' | 'memory'> & {
  isOffHours: boolean;
};

/** What this machine can take on at the moment. */
@Injectable()
export class Capacity {
  private readonly machine = measureMachine();
  private readonly measureLoad = loadMeter(this.machine);

  constructor(
    private readonly settings: RunnerSettings,
    private readonly engines: Engines,
  ) {}

  now(held: number): Offered {
    const { machine, settings } = this;
    const load = this.measureLoad();
    const slots =
      settings.slots ?? Math.min(slotsUnder(load, machine, held), settings.maxSlots ?? Infinity);
    const automatic = {
      os: platform(),
      arch: arch(),
      cpus: String(Math.ceil(machine.cores)),
      memory: `${Math.round(machine.memoryBytes / 2 ** 30)}Gi`,
    };
    const budgets = this.engines.offered.map((engine): [string, number] => [
      engine,
      settings.engines?.get(engine) ?? slots,
    ]);
    return {
      ...load,
      slots: Math.min(
        slots,
        budgets.reduce((sum, [, budget]) => sum + budget, 0),
      ),
      labels: { ...automatic, ...settings.labels, ...this.engines.labels },
      engineSlots: Object.fromEntries(budgets),
      isOffHours: !settings.hours.has(hourOfWeek(new Date())),
    };
  }
}
