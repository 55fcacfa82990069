import { daysAgo } from '@matinee/basics';
import { artifactNames } from '@matinee/results';
import {
  acrossNamespaces,
  inNamespace,
  Lifecycle,
  SessionsClient,
  Settings,
  sweepMsOf,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';

const name = artifactNames.traffic;

/** Clears captured traffic that is past its namespace's policy. The run and its other evidence stay. */
@Injectable()
export class TrafficExpiry implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly sessions: SessionsClient,
    private readonly lifecycle: Lifecycle,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.every(sweepMsOf(this.settings), 'clear old traffic', async () => {
      const owners = await acrossNamespaces(() =>
        this.database.artifact.groupBy({ by: ['namespace'], where: { name } }),
      );
      for (const { namespace } of owners) await inNamespace(namespace, () => this.clear());
    });
  }

  private async clear(): Promise<void> {
    const { retentionDays } = await this.sessions.getTrafficPolicy({});
    if (retentionDays === 0) return;
    const finishedAt = { lt: daysAgo(retentionDays) };
    await this.database.artifact.deleteMany({ where: { name, try: { run: { finishedAt } } } });
  }
}
