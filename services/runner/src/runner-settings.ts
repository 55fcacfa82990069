import { randomUUID } from 'node:crypto';
import { arch, availableParallelism, hostname, platform } from 'node:os';
import { labelsSchema } from '@matinee/contracts';
import { Settings } from '@matinee/service-kit';
import { maxRunMs } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';

const labelList = z
  .string()
  .regex(/^[^=,]+=[^,]*(,[^=,]+=[^,]*)*$/, 'labels look like region=eu,team=qa')
  .transform((list) =>
    Object.fromEntries(
      list
        .split(',')
        .map((pair) => pair.split(/=(.*)/, 2).map((part) => part.trim()) as [string, string]),
    ),
  )
  .pipe(labelsSchema);

const runnerSettings = z.object({
  MATINEE_URL: z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' }),
  MATINEE_TOKEN: z.string(),
  MATINEE_RUNNER_ID: z.string().default(randomUUID),
  MATINEE_RUNNER_NAME: z.string().default(hostname),
  MATINEE_RUNNER_SLOTS: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .default(Math.max(2, availableParallelism())),
  MATINEE_RUNNER_LABELS: labelList.default({}),
  MATINEE_RUNNER_GRID_ADDRESS: z.string().optional(),
  MATINEE_RUNNER_PRIVATE: z.stringbool().default(false),
  MATINEE_RUNNER_DRAIN_SECONDS: z.coerce
    .number()
    .min(0)
    .default(maxRunMs / 1000 + 300),
});

@Injectable()
export class RunnerSettings {
  readonly url: string;
  readonly token: string;
  readonly id: string;
  readonly name: string;
  readonly slots: number;
  readonly labels: Record<string, string>;
  readonly isPrivate: boolean;
  /** For a runner beside the grid, in place of the public address that the gateway gives. No TLS. */
  readonly gridAddress?: string;
  /** How long a stop waits for runs to finish before it hands them back. */
  readonly drainMs: number;

  constructor(settings: Settings) {
    const values = settings.read(runnerSettings);
    this.url = values.MATINEE_URL;
    this.token = values.MATINEE_TOKEN;
    this.id = values.MATINEE_RUNNER_ID;
    this.name = values.MATINEE_RUNNER_NAME;
    this.slots = values.MATINEE_RUNNER_SLOTS;
    this.labels = { os: platform(), arch: arch(), ...values.MATINEE_RUNNER_LABELS };
    this.gridAddress = values.MATINEE_RUNNER_GRID_ADDRESS;
    this.isPrivate = values.MATINEE_RUNNER_PRIVATE;
    this.drainMs = values.MATINEE_RUNNER_DRAIN_SECONDS * 1000;
  }
}
