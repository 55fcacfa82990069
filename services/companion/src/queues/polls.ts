import { EventEmitter } from 'node:events';
import { Bus, Lifecycle, pause, Postgres, Sealer } from '@matinee/service-kit';
import { jsonCodec } from '@matinee/steps';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { sealedAs } from '../jobs/jobs.ts';
import { helloNeeded, revoked } from '../presence/device-authenticator.ts';
import { subjects } from '../subjects.ts';

const sweepMs = 2000;
const orderCodec = jsonCodec("phone's job", z.looseObject({}));

const nextSql = `
  SELECT present, job.id, job.sealed FROM devices LEFT JOIN LATERAL (
    SELECT id, sealed FROM jobs
    WHERE "deviceId" = devices.id AND queue::text = $2 AND status = 'queued' AND deadline > now() ORDER BY id LIMIT 1
  ) job ON true WHERE devices.id = $1`;
const waitingSql = `
  SELECT DISTINCT "deviceId" || ' ' || queue AS key FROM jobs WHERE status = 'queued' AND deadline > now()`;

/**
 * The phones' held requests. A waiting one costs no query: it is woken from whichever replica took
 * the job, and one sweep for all of them makes up for a wake-up that the broker lost.
 */
@Injectable()
export class Polls implements OnModuleInit {
  private readonly wakes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly postgres: Postgres,
    private readonly sealer: Sealer,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  onModuleInit(): void {
    this.bus.subscribe(subjects.wake, (message) => this.wakes.emit(message.string()));
    this.lifecycle.stopping.addEventListener('abort', () => {
      for (const key of this.wakes.eventNames()) this.wakes.emit(key);
    });
    this.lifecycle.every(sweepMs, 'wake phones', async () => {
      if (this.wakes.eventNames().length === 0) return;
      const { rows } = await this.postgres.pool.query<{ key: string }>(waitingSql);
      for (const { key } of rows) this.wakes.emit(key);
    });
  }

  /** It only reads, so a job whose reply is lost is given again. */
  async next(
    deviceId: string,
    queue: string,
    waitMs: number,
    hungUp: AbortSignal,
  ): Promise<object | undefined> {
    const deadline = Date.now() + waitMs;
    const keys = [deviceId, `${deviceId} ${queue}`];
    let woken = new AbortController();
    const wake = (): void => woken.abort();
    for (const key of keys) this.wakes.on(key, wake);
    hungUp.addEventListener('abort', wake);
    try {
      while (!hungUp.aborted) {
        woken = new AbortController();
        const job = await this.read(deviceId, queue);
        if (job || this.lifecycle.stopping.aborted) return job;
        await pause(Math.max(0, deadline - Date.now()), woken.signal);
        if (!woken.signal.aborted) break;
      }
      return undefined;
    } finally {
      for (const key of keys) this.wakes.off(key, wake);
    }
  }

  private async read(deviceId: string, queue: string): Promise<object | undefined> {
    const { rows } = await this.postgres.pool.query<{
      present: boolean;
      id: string;
      sealed: Buffer | null;
    }>({ name: 'next', text: nextSql, values: [deviceId, queue] });
    const [row] = rows;
    if (!row) throw revoked();
    if (!row.present) throw helloNeeded();
    if (!row.sealed) return undefined;
    const order = orderCodec.decode(this.sealer.open(row.sealed, sealedAs(row.id)));
    return { id: row.id, queue, ...order };
  }
}
