import { dayMs } from '@matinee/basics';
import {
  Bus,
  conflict,
  currentIdentity,
  notFound,
  Outbox,
  Postgres,
  readPage,
  type Refusal,
  Sealer,
} from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import type { z } from 'zod';
import { Database } from '../database.ts';
import type { Phone } from '../devices/schemas.ts';
import type { Job, Queue } from '../generated/client.ts';
import type { ByDevice } from '../routes.ts';
import { subjects } from '../subjects.ts';
import type { Outline } from './outline.ts';
import { type reportSchema, resultOf } from './results.ts';

const maxQueued = 100;
// A tap that arrives late lands on another screen.
const takeWithinMs = (queue: Queue): number => (queue === 'control' ? 15_000 : dayMs);
/** Time for the owner's consent, and for a result that has to be sent again. */
const slackMs = 120_000;

/** A part of a statement, by which `runs` hears of each scenario among these jobs. */
export const announceRunsSql = (jobs: string): string => `announced AS (
  INSERT INTO outbox (id, name, payload)
  SELECT gen_random_uuid(), 'phone-run-changed', json_build_object('namespace', namespace, 'event', json_build_object('jobId', id))
  FROM ${jobs} WHERE queue = 'run')`;

const addSql = `
  WITH added AS (
    INSERT INTO jobs (id, namespace, "deviceId", "deviceName", queue, name, sealed, outline, hash, "limitMs", deadline, "createdBy")
    SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, now() + $11 * interval '1 ms', $12
    WHERE $13 OR (SELECT count(*) FROM jobs WHERE "deviceId" = $3 AND queue = $5 AND status = 'queued' AND deadline > now()) < ${maxQueued}
    ON CONFLICT DO NOTHING RETURNING id, namespace, queue
  ), ${announceRunsSql('added')} SELECT FROM added`;

const takeSql = `
  WITH taken AS (
    UPDATE jobs SET status = 'running', "startedAt" = now(), deadline = now() + "limitMs" * interval '1 ms'
    WHERE id = $1 AND "deviceId" = $2 AND status = 'queued' AND deadline > now() RETURNING id, namespace, queue
  ), ${announceRunsSql('taken')} SELECT queue FROM taken`;

interface NewJob {
  id?: string;
  /** A plan's test. It can be added twice, and the limit is that of the plan, not of the queue. */
  isPlanned?: boolean;
  queue: Queue;
  name: string;
  /** The fields that the phone is sent. */
  order: object;
  outline?: Outline;
  hash?: string;
  limitMs: number;
}

export const sealedAs = (id: string): string => `phone job ${id}`;
export const isOpen = ({ status }: Job): boolean => status === 'queued' || status === 'running';
export const jobOver = (): Refusal => conflict('job_over', 'The job has already ended');

export function reportOf(job: Job): z.infer<typeof reportSchema> {
  const { id, name, deviceId, deviceName, status, createdBy, createdAt, startedAt, finishedAt } =
    job;
  const { error } = resultOf(job);
  const times = { createdAt, startedAt, finishedAt };
  return { id, name, deviceId, deviceName, status, error, createdBy, ...times };
}

@Injectable()
export class Jobs {
  constructor(
    private readonly database: Database,
    private readonly postgres: Postgres,
    private readonly sealer: Sealer,
    private readonly bus: Bus,
    private readonly outbox: Outbox,
  ) {}

  async add(phone: Pick<Phone, 'id' | 'name'>, job: NewJob): Promise<string> {
    const { id = newId(), isPlanned = false } = job;
    const { namespace, name: createdBy } = currentIdentity();
    const { rowCount } = await this.postgres.pool.query({
      name: 'add',
      text: addSql,
      values: [
        id,
        namespace,
        phone.id,
        phone.name,
        job.queue,
        job.name,
        this.sealer.seal(JSON.stringify(job.order), sealedAs(id)),
        JSON.stringify(job.outline ?? {}),
        job.hash,
        job.limitMs + slackMs,
        takeWithinMs(job.queue),
        createdBy,
        isPlanned,
      ],
    });
    if (rowCount === 0 && !isPlanned)
      throw conflict('queue_full', `The phone already has ${maxQueued} of these waiting`);
    this.bus.publish(subjects.wake, `${phone.id} ${job.queue}`);
    if (job.queue === 'run') this.outbox.flush();
    return id;
  }

  /** It can be repeated, for a phone whose first reply was lost. */
  async take(deviceId: string, id: string): Promise<void> {
    const [taken] = (await this.postgres.pool.query<Pick<Job, 'queue'>>(takeSql, [id, deviceId]))
      .rows;
    if (!taken) await this.running(deviceId, id);
    else if (taken.queue === 'run') this.outbox.flush();
  }

  async ofDevice(deviceId: string, id: string): Promise<Job> {
    const job = await this.database.job.findFirst({ where: { id, deviceId } });
    if (!job) throw notFound(`job "${id}"`);
    return job;
  }

  async running(deviceId: string, id: string): Promise<Job> {
    const job = await this.ofDevice(deviceId, id);
    if (job.status !== 'running') throw jobOver();
    return job;
  }

  /** Gives it once it has ended, or as it is when the time is up. */
  async awaited(id: string, queues: Queue[], waitMs: number): Promise<Job> {
    const read = async (): Promise<Job> => {
      const job = await this.database.job.findFirst({ where: { id, queue: { in: queues } } });
      if (!job) throw notFound(`run "${id}"`);
      return job;
    };
    // Only an id that we made may go into a subject.
    const job = await read();
    if (!isOpen(job)) return job;
    return this.bus.waitFor(subjects.jobEnded(id), waitMs, read, (later) => !isOpen(later));
  }

  page(query: ByDevice, queues: Queue[]): Promise<{ rows: Job[]; nextCursor: string | null }> {
    const only = { deviceId: query.deviceId, queue: { in: queues } };
    return readPage(query, ['id', 'desc'], ({ where, ...rest }) =>
      this.database.job.findMany({ where: { ...where, ...only }, ...rest }),
    );
  }
}
