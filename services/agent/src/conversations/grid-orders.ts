import { agentJob } from '@matinee/contracts';
import { acrossNamespaces, GridClient, inNamespace, Lifecycle } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database.ts';

const batchSize = 100;

/** The fields that queue a conversation. Call `GridOrders.flush` once they are stored. */
export const newJob = (): { status: 'queued'; jobId: string; hasGridOrder: true } => ({
  status: 'queued',
  jobId: newId(),
  hasGridOrder: true,
});

/** Tells the grid to queue or cancel conversations. An order is stored first, and repeated until the grid has it. */
@Injectable()
export class GridOrders implements OnApplicationBootstrap {
  flush: () => void = () => undefined;

  constructor(
    private readonly database: Database,
    private readonly grid: GridClient,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.flush = this.lifecycle.every(2000, 'pass orders to the grid', () => this.sendStored());
  }

  async cancel(id: string): Promise<void> {
    await this.database.conversation.updateMany({
      where: { id, status: { in: ['queued', 'running'] } },
      data: { cancelRequested: true, hasGridOrder: true },
    });
    this.flush();
  }

  private async sendStored(): Promise<void> {
    const { conversation } = this.database;
    const orders = await acrossNamespaces(() =>
      conversation.findMany({
        where: { hasGridOrder: true },
        select: { id: true, namespace: true, kind: true, jobId: true, cancelRequested: true },
        orderBy: { id: 'asc' },
        take: batchSize,
      }),
    );
    for (const order of orders)
      await inNamespace(order.namespace, async () => {
        const { jobId, kind, cancelRequested } = order;
        if (jobId) await this.grid.submit({ jobs: [agentJob(jobId, kind)] });
        if (jobId && cancelRequested) await this.grid.cancel({ ids: [jobId], endedIds: [] });
        // Only this order: a cancel or another message may have come meanwhile.
        await conversation.updateMany({ where: order, data: { hasGridOrder: false } });
      });
    if (orders.length === batchSize) this.flush();
  }
}
