import { conflict } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import type { Phone } from '../devices/schemas.ts';
import { JobFinisher } from '../jobs/job-finisher.ts';
import { isOpen, Jobs } from '../jobs/jobs.ts';
import { type Result, resultOf } from '../jobs/results.ts';

const answerMs = 30_000;

const share = z.number().min(0).max(1).describe('A fraction of the screen.');
const at = { x: share, y: share };

export const commandSchema = z
  .discriminatedUnion('type', [
    z.strictObject({ type: z.literal('tap'), ...at }),
    z.strictObject({ type: z.literal('longPress'), ...at }),
    z.strictObject({
      type: z.literal('swipe'),
      ...at,
      toX: share,
      toY: share,
      ms: z.int().min(1).max(10_000).default(300),
    }),
    z.strictObject({ type: z.literal('text'), text: z.string().min(1).max(10_000) }),
    z.strictObject({
      type: z.literal('key'),
      key: z.enum(['back', 'home', 'recents', 'enter', 'backspace']),
    }),
    z.strictObject({ type: z.literal('audio'), on: z.boolean() }),
  ])
  .meta({ id: 'PhoneCommand' });
export type Command = z.infer<typeof commandSchema>;

type AnyCommand =
  | Command
  | { type: 'inspect' }
  | { type: 'mirror'; seconds: number }
  | { type: 'cancel'; jobId: string };
type Recipient = Pick<Phone, 'id' | 'name'>;

/** What goes through a phone's control queue. */
@Injectable()
export class Commands {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly finisher: JobFinisher,
  ) {}

  send(phone: Recipient, command: AnyCommand): Promise<string> {
    const job = { queue: 'control', name: command.type, order: { command }, limitMs: 0 } as const;
    return this.jobs.add(phone, job);
  }

  /** Waits until the phone has done it. What it read from the screen is not kept. */
  async ask(phone: Recipient, command: AnyCommand): Promise<Result & { id: string }> {
    const id = await this.send(phone, command);
    const job = await this.jobs.awaited(id, ['control'], answerMs);
    if (isOpen(job)) await this.finisher.end(id, { status: 'cancelled', result: {} });
    const result = resultOf(job);
    if (result.screen)
      await this.database.job.updateMany({ where: { id }, data: { result: null } });
    if (job.status !== 'passed')
      throw conflict('command_failed', result.error ?? "The phone didn't answer");
    return { ...result, id };
  }
}
