import { agentJob, phoneEngine, type QueuedJob } from '@matinee/contracts';
import { isFinished } from '@matinee/results';
import {
  acrossNamespaces,
  DurableEvents,
  currentIdentity,
  GridClient,
  inNamespace,
  Lifecycle,
  Log,
} from '@matinee/service-kit';
import { jsonCodec, outlineOf } from '@matinee/steps';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import { unfinished } from '../documents/stored-run.ts';
import type { Prisma, Try } from '../generated/client.ts';

export type Needs = Pick<
  QueuedJob,
  'engine' | 'labels' | 'needsSecrets' | 'lock' | 'traceParent'
> & {
  /** The Markdown test or folder that it runs. The agent service takes such a try, and no runner does. */
  markdown?: string;
  maxAttempts?: number;
};
type Order = Pick<Try, 'id' | 'needs' | 'gridOrder'> & Partial<Pick<Try, 'status'>>;

const needsCodec = jsonCodec("try's needs", outlineOf<Needs>({ engine: z.string() }));

const maxAttempts = 3;
const batchSize = 250;
const select = { id: true, namespace: true, needs: true, gridOrder: true, status: true };

const jobFor = (id: string, { markdown: path, ...needs }: Needs): QueuedJob =>
  path === undefined
    ? { ...needs, id, kind: 'run', priority: 0, maxAttempts: needs.maxAttempts ?? maxAttempts }
    : agentJob(id, 'markdown', { path, labels: needs.labels });

/** Tells the grid to queue or cancel tries. An order is stored first, and repeated until the grid has it. */
@Injectable()
export class GridOrders implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly grid: GridClient,
    private readonly events: DurableEvents,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.every(2000, 'pass orders to the grid', () => this.sendStored());
    this.events.consume('run-requeued', async ({ jobId: id }) => {
      if ((await this.database.try.count({ where: { id, status: unfinished } })) === 0)
        await this.grid.cancel({ ids: [id], endedIds: [] });
    });
  }

  /** The quick way, straight after the commit. If it fails, the sweep repeats it. */
  async sendNow(given: Order[]): Promise<void> {
    // `PhoneOrders` sends the others.
    const orders = given.filter(({ needs }) => needsCodec.decode(needs).engine !== phoneEngine);
    try {
      for (let start = 0; start < orders.length; start += batchSize)
        await this.send(orders.slice(start, start + batchSize));
    } catch (error) {
      this.log.warn({ err: error }, 'The grid will be told later');
    }
  }

  /** As `sendNow`, for the orders that are stored for these runs. */
  async sendStoredNow(run: Prisma.RunWhereInput): Promise<void> {
    const where = { run, gridOrder: { not: null } };
    await this.sendNow(await this.database.try.findMany({ where, select, orderBy: { id: 'asc' } }));
  }

  private async sendStored(): Promise<void> {
    const stored = await acrossNamespaces(() =>
      this.database.try.findMany({
        where: { gridOrder: { not: null }, run: { engine: { not: phoneEngine } } },
        select,
        orderBy: { id: 'asc' },
        take: batchSize,
      }),
    );
    for (const namespace of new Set(stored.map((order) => order.namespace))) {
      await inNamespace(namespace, () =>
        this.send(stored.filter((order) => order.namespace === namespace)),
      );
    }
    if (stored.length === batchSize) await this.sendStored();
  }

  private async send(orders: Order[]): Promise<void> {
    for (const gridOrder of ['submit', 'cancel'] as const) {
      const given = orders.filter((order) => order.gridOrder === gridOrder);
      if (given.length === 0) continue;
      const ids = given.map(({ id }) => id);
      const jobs = given.map(({ id, needs }) => jobFor(id, needsCodec.decode(needs)));
      const endedIds = given
        .filter(({ status }) => status && isFinished(status))
        .map(({ id }) => id);
      await (gridOrder === 'submit'
        ? this.grid.submit({ jobs })
        : this.grid.cancel({ ids, endedIds }));
      // Only this order: a cancel may have replaced a submit meanwhile.
      // Rows are locked in the order of their ids, as a cancel of many does, or the two could deadlock.
      await this.database.$executeRaw`
        UPDATE tries SET "gridOrder" = NULL WHERE id IN (
          SELECT id FROM tries
          WHERE namespace = ${currentIdentity().namespace} AND id = ANY(${ids}) AND "gridOrder" = ${gridOrder}::"GridOrder"
          ORDER BY id FOR UPDATE)`;
    }
  }
}
