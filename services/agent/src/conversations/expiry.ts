import { daysAgo } from '@matinee/basics';
import { acrossNamespaces, Lifecycle, Settings, sweepMsOf } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';

@Injectable()
export class Expiry implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    const days = this.settings.get('MATINEE_CONVERSATION_DAYS');
    const { conversation, call, kept } = this.database;
    this.lifecycle.every(sweepMsOf(this.settings), 'delete old conversations', () =>
      acrossNamespaces(async () => {
        await conversation.deleteMany({ where: { finishedAt: { lt: daysAgo(days) } } });
        await call.deleteMany({ where: { createdAt: { lt: daysAgo(30) } } });
        await kept.deleteMany({ where: { usedAt: { lt: daysAgo(365) } } });
      }),
    );
  }
}
