import { randomUUID } from 'node:crypto';
import { Bus, conflict, currentIdentity, Lifecycle, Postgres } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import pRetry from 'p-retry';
import type { WebSocket } from 'ws';
import { Devices } from '../devices/devices.ts';
import { addUsageSql } from '../devices/usage.ts';
import { connectToBrowser } from './devtools.ts';
import { leaseMs, renewMs, sendBounded, supervise } from './sockets.ts';

/** A runner that attaches again at once can be here before its own goodbye is. */
const handoverMs = 2000;
const retryMs = 50;

const leaseEnd = `now() + interval '${leaseMs} ms'`;
const claimSql = `
  UPDATE devices SET "attachmentId" = $2, "attachedBy" = $3, "attachedUntil" = ${leaseEnd}
  WHERE id = $1 AND ("attachedUntil" IS NULL OR "attachedUntil" < now()) RETURNING "bridgeId"`;
/** Sets the lease's end, and counts the time since it was last set. */
const holdSql = (until: string): string => `
  WITH held AS (
    UPDATE devices SET "attachedUntil" = ${until}
    WHERE id = $1 AND "attachmentId" = $2 AND "attachedUntil" IS NOT NULL RETURNING namespace, id, name, present
  ), counted AS (${addUsageSql('SELECT namespace, id, name, 0, $3::float8, 0, 0, 0 FROM held')})
  SELECT FROM held WHERE present`;

function join(runner: WebSocket, browser: WebSocket): void {
  runner.on('message', (data: Buffer, isBinary) => sendBounded(browser, data, isBinary));
  browser.on('message', (data: Buffer, isBinary) => sendBounded(runner, data, isBinary));
  const lost = (): void => runner.close(1011, "The phone's browser has gone");
  if (browser.readyState === browser.OPEN) browser.once('close', lost);
  else lost();
}

/** The runner's end of the relay. A lease on the phone's row keeps it to one runner, across replicas. */
@Injectable()
export class Attachments {
  constructor(
    private readonly postgres: Postgres,
    private readonly devices: Devices,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Every refusal comes before `accept`, so that the runner gets it as an HTTP status. */
  async attach(id: string, hungUp: Promise<void>, accept: () => Promise<WebSocket>): Promise<void> {
    const attachmentId = randomUUID();
    const bridgeId = await this.claim(id, attachmentId);
    let heldAt = Date.now();
    const hold = async (until: string): Promise<boolean> => {
      const values = [id, attachmentId, Date.now() - heldAt];
      heldAt = Date.now();
      return (await this.postgres.pool.query(holdSql(until), values)).rowCount === 1;
    };
    let runner: WebSocket | undefined;
    let browser: WebSocket | undefined;
    const unwatch = this.devices.watch(id, renewMs, () => {
      // A lease that we can't renew will be another runner's.
      void hold(leaseEnd)
        .catch(() => false)
        .then((isOurs) => isOurs || browser?.terminate());
    });
    const release = async (): Promise<void> => {
      unwatch();
      browser?.terminate();
      await hold('NULL');
    };
    try {
      browser = await connectToBrowser(this.bus, bridgeId);
      runner = (await Promise.race([hungUp, accept()])) ?? undefined;
    } finally {
      if (!runner) await release();
    }
    if (!runner) return;
    supervise(runner, this.lifecycle);
    join(runner, browser);
    this.lifecycle.background("let go of a phone's browser", hungUp.then(release));
  }

  private async claim(id: string, attachmentId: string): Promise<string> {
    const values = [id, attachmentId, currentIdentity().name];
    const taken = conflict('already_attached', 'Another runner is already attached to this phone');
    const tryClaim = async (): Promise<string> => {
      const { rows } = await this.postgres.pool.query<{ bridgeId: string | null }>(
        claimSql,
        values,
      );
      if (!rows[0]) throw taken;
      return rows[0].bridgeId ?? 'none';
    };
    return pRetry(tryClaim, {
      retries: Infinity,
      factor: 1,
      minTimeout: retryMs,
      maxRetryTime: handoverMs,
      shouldRetry: ({ error }) => error === taken && !this.lifecycle.stopping.aborted,
    });
  }
}
