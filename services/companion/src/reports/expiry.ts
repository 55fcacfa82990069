import { Lifecycle, Postgres, Settings, sweepMsOf } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';

const statements = [
  `DELETE FROM pairings WHERE "expiresAt" < now()`,
  `DELETE FROM jobs WHERE queue = 'control' AND "finishedAt" < now() - interval '1 minute'`,
  `DELETE FROM jobs WHERE "finishedAt" < now() - interval '90 days'`,
  `DELETE FROM crashes WHERE "createdAt" < now() - interval '90 days'`,
  `DELETE FROM usage WHERE id < to_char(now() - interval '400 days', 'YYYY-MM-DD')`,
  `DELETE FROM audio_chunks WHERE "deviceId" NOT IN (SELECT id FROM devices WHERE "listeningUntil" > now())`,
];

@Injectable()
export class Expiry implements OnApplicationBootstrap {
  constructor(
    private readonly postgres: Postgres,
    private readonly lifecycle: Lifecycle,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.every(sweepMsOf(this.settings), "delete phones' old reports", async () => {
      for (const statement of statements) await this.postgres.pool.query(statement);
    });
  }
}
