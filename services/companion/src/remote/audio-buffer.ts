import { conflict, Postgres } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';

const windowBytes = 4 * 2 ** 20;
const windowChunks = 1000;
/** Capture ends by itself once nobody has read for this long. */
const unheardMs = 60_000;

const pushSql = `
  WITH device AS (
    UPDATE devices SET "audioSeq" = "audioSeq" + 1, "audioBytes" = "audioBytes" + length($4::bytea)
    WHERE id = $1 AND "listeningUntil" > now() RETURNING namespace, "audioSeq" AS seq, "audioBytes" AS total
  ), dropped AS (
    DELETE FROM audio_chunks USING device
    WHERE "deviceId" = $1 AND (position < total - ${windowBytes} OR audio_chunks.seq <= device.seq - ${windowChunks})
  )
  INSERT INTO audio_chunks SELECT namespace, $1, seq, total - length($4::bytea), $2, $3, $4 FROM device`;

export interface Sound {
  rate: number;
  channels: number;
  data: Buffer;
}

/** The latest sound of each phone that is listened to. It is in the database, so that any replica has it. */
@Injectable()
export class AudioBuffer {
  constructor(
    private readonly database: Database,
    private readonly postgres: Postgres,
  ) {}

  async open(id: string): Promise<void> {
    if (await this.keepOpen({ id, listeningUntil: { gt: new Date() } })) return;
    // What an earlier listener left behind is not this one's to hear.
    await this.close(id);
    await this.keepOpen({ id });
  }

  async close(id: string): Promise<void> {
    await this.database.device.updateMany({ where: { id }, data: { listeningUntil: null } });
    await this.database.audioChunk.deleteMany({ where: { deviceId: id } });
  }

  /** The oldest chunks make room, so a push never waits for a reader. */
  async push(id: string, { rate, channels, data }: Sound): Promise<void> {
    const { rowCount } = await this.postgres.pool.query(pushSql, [id, rate, channels, data]);
    if (rowCount === 0) throw conflict('not_listening', 'Nobody is listening to this phone');
  }

  /** The chunks after `since`, as far as they have one format. */
  async read(id: string, since: number): Promise<{ seq: number; sound?: Sound }> {
    if (!(await this.keepOpen({ id, listeningUntil: { gt: new Date() } }))) return { seq: since };
    const chunks = await this.database.audioChunk.findMany({
      where: { deviceId: id, seq: { gt: since } },
      orderBy: { seq: 'asc' },
    });
    if (!chunks[0]) return { seq: since };
    const { rate, channels } = chunks[0];
    const change = chunks.findIndex((chunk) => chunk.rate !== rate || chunk.channels !== channels);
    const alike = change < 0 ? chunks : chunks.slice(0, change);
    const data = Buffer.concat(alike.map((chunk) => chunk.data));
    return { seq: alike.at(-1)?.seq ?? since, sound: { rate, channels, data } };
  }

  private async keepOpen(where: { id: string; listeningUntil?: { gt: Date } }): Promise<boolean> {
    const data = { listeningUntil: new Date(Date.now() + unheardMs) };
    return (await this.database.device.updateMany({ where, data })).count > 0;
  }
}
