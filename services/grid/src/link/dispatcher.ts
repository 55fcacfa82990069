import { subjects } from '@matinee/contracts';
import { Bus, Lifecycle } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { RunnerStream } from './runner-stream.ts';

const fallbackMs = 5000;

/** When jobs are queued, offers them to this replica's runners, the least loaded first. */
@Injectable()
export class Dispatcher implements OnApplicationBootstrap {
  readonly streams = new Set<RunnerStream>();

  constructor(
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    const wake = this.lifecycle.every(fallbackMs, 'hand out jobs', () => this.dispatch());
    this.bus.subscribe(subjects.jobsQueued, wake);
  }

  private async dispatch(): Promise<void> {
    // Once a runner finds nothing, its equals won't either, so a large idle pool costs one query.
    const exhausted = new Set<string>();
    for (let assigned = true; assigned;) {
      assigned = false;
      for (const stream of [...this.streams].toSorted((a, b) => a.load - b.load)) {
        const kind = JSON.stringify(stream.vacancy ?? null);
        if (!stream.vacancy || exhausted.has(kind)) continue;
        if (await stream.assignOne()) assigned = true;
        else if (stream.vacancy) exhausted.add(kind);
      }
    }
  }
}
