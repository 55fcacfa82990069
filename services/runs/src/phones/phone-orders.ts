import { phoneEngine } from '@matinee/contracts';
import {
  acrossNamespaces,
  asRefusal,
  CompanionClient,
  inNamespace,
  Lifecycle,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import { scriptOf, settingsOf, withScript } from '../documents/stored-run.ts';
import type { Try } from '../generated/client.ts';
import { Verdicts } from '../tries/verdicts.ts';

const batchSize = 100;

/** Tells the companion service to queue or cancel the tries for paired phones, until it has each order. */
@Injectable()
export class PhoneOrders implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly companion: CompanionClient,
    private readonly verdicts: Verdicts,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    const wake = this.lifecycle.every(1000, 'pass orders to phones', async () => {
      const orders = await acrossNamespaces(() =>
        this.database.try.findMany({
          where: { gridOrder: { not: null }, run: { engine: phoneEngine } },
          orderBy: { id: 'asc' },
          take: batchSize,
        }),
      );
      for (const order of orders) await inNamespace(order.namespace, () => this.send(order));
      if (orders.length === batchSize) wake();
    });
  }

  private async send({ id, runId, gridOrder }: Try): Promise<void> {
    await (gridOrder === 'cancel' ? this.companion.cancelPhoneRun({ id }) : this.queue(id, runId));
    // Only this order: a cancel may have replaced a submit meanwhile.
    await this.database.try.updateMany({ where: { id, gridOrder }, data: { gridOrder: null } });
  }

  private async queue(tryId: string, runId: string): Promise<void> {
    const run = await this.database.run.findFirstOrThrow({
      where: { id: runId },
      include: withScript,
    });
    const { phoneId = '' } = settingsOf(run);
    const testJson = JSON.stringify(scriptOf(run).test);
    try {
      await this.companion.queuePhoneRun({ tryId, runId, phoneId, testJson, seed: run.seed });
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal || refusal.status === 503) throw error;
      await this.verdicts.endUnreported(tryId, 0, refusal.message);
    }
  }
}
