import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Postgres } from '../data/postgres.ts';
import { Lifecycle, pause } from '../lifecycle.ts';
import { DurableEvents, type OutboxRow } from './durable-events.ts';

const batchSize = 200;
const gatherMs = 100;

/** Moves events from the service's `outbox` table to the broker, which drops repeats by their id. */
@Injectable()
export class Outbox implements OnApplicationBootstrap {
  /** Call after a commit that added a row. */
  flush: () => void = () => undefined;
  private streamExists = false;

  constructor(
    private readonly postgres: Postgres,
    private readonly events: DurableEvents,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.flush = this.lifecycle.every(2000, 'publish events', () => this.relay());
  }

  private async relay(): Promise<void> {
    const { pool } = this.postgres;
    const { rows } = await pool.query<OutboxRow & { id: string }>(
      'SELECT id, name, payload FROM outbox ORDER BY id LIMIT $1',
      [batchSize],
    );
    if (rows.length === 0) return;
    if (!this.streamExists) await this.events.ensureStream();
    this.streamExists = false;
    await Promise.all(rows.map((row) => this.events.publish(row.id, row)));
    this.streamExists = true;
    await pool.query('DELETE FROM outbox WHERE id = ANY($1)', [rows.map(({ id }) => id)]);
    if (rows.length === batchSize) this.flush();
    // On a busy grid, the next events gather meanwhile and leave together.
    else await pause(gatherMs, this.lifecycle.stopping);
  }
}
