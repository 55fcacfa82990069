import { Bus, Outbox, Postgres } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { addUsageSql } from '../devices/usage.ts';
import { subjects } from '../subjects.ts';
import { announceRunsSql } from './jobs.ts';
import type { Ending } from './results.ts';

const counted = (status: string): string => `count(*) FILTER (WHERE status = '${status}')`;

// The verdict, its event and its place in the day's usage commit together.
const endSql = (where: string): string => `
  WITH ended AS (
    UPDATE jobs SET status = $1, result = $2, reported = $3, sealed = NULL, "finishedAt" = now()
    WHERE status IN ('queued', 'running') AND ${where} RETURNING *
  ), counted AS (${addUsageSql(`
    SELECT namespace, "deviceId", min("deviceName"), coalesce(sum(extract(epoch FROM now() - "startedAt")) * 1000, 0), 0,
      ${counted('passed')}, ${counted('failed')}, ${counted('broken')}
    FROM ended WHERE queue <> 'control' GROUP BY 1, 2`)}), ${announceRunsSql('ended')}
  SELECT id, queue FROM ended`;

/** Every way in which a job ends. Of two at once, the first stands. Callers have checked the namespace. */
@Injectable()
export class JobFinisher {
  constructor(
    private readonly postgres: Postgres,
    private readonly bus: Bus,
    private readonly outbox: Outbox,
  ) {}

  /** Says whether this ended it. */
  async end(id: string, ending: Ending, { reported = false } = {}): Promise<boolean> {
    return (await this.endWhere('id = $4', [id], ending, reported)) > 0;
  }

  async breakAllOf(deviceId: string, states: string[], error: string): Promise<void> {
    await this.breakWhere('"deviceId" = $4 AND status::text = ANY($5)', [deviceId, states], error);
  }

  async breakOverdue(): Promise<void> {
    const isGone = 'NOT EXISTS (SELECT FROM devices WHERE devices.id = "deviceId" AND present)';
    await this.breakWhere(isGone, [], 'The phone disconnected');
    await this.breakWhere(`status = 'queued' AND deadline < now()`, [], 'The phone never took it');
    await this.breakWhere(`deadline < now()`, [], "The phone didn't finish it in time");
  }

  private breakWhere(where: string, values: unknown[], error: string): Promise<number> {
    return this.endWhere(where, values, { status: 'broken', result: { error } }, false);
  }

  private async endWhere(
    where: string,
    values: unknown[],
    { status, result }: Ending,
    reported: boolean,
  ): Promise<number> {
    const { rows } = await this.postgres.pool.query<{ id: string; queue: string }>(endSql(where), [
      status,
      JSON.stringify(result),
      reported,
      ...values,
    ]);
    for (const { id } of rows) this.bus.publish(subjects.jobEnded(id));
    if (rows.some(({ queue }) => queue === 'run')) this.outbox.flush();
    return rows.length;
  }
}
