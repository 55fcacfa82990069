import {
  acrossNamespaces,
  BaselinesStorageClient,
  Blobs,
  CompanionStorageClient,
  currentIdentity,
  inNamespace,
  Lifecycle,
  RecordingsStorageClient,
  Settings,
  sweepMsOf,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import pLimit from 'p-limit';
import { z } from 'zod';
import { Database } from '../database.ts';
import { Policies } from './policies.ts';

export const quotaBytesSchema = z.int().min(0).max(1e15).nullable().describe('Null for no limit.');
export const storageSchema = z
  .object({
    quotaBytes: quotaBytesSchema,
    usedBytes: z.int(),
    parts: z.object({ artifacts: z.int(), files: z.int(), baselines: z.int(), phones: z.int() }),
  })
  .meta({ id: 'Storage' });
export type Storage = z.infer<typeof storageSchema>;

const shareEveryMs = 30_000;

/** Adds up what a namespace stores in each service, and tells each how much room is left. */
@Injectable()
export class StorageQuota implements OnApplicationBootstrap {
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly policies: Policies,
    private readonly blobs: Blobs,
    private readonly recordings: RecordingsStorageClient,
    private readonly baselines: BaselinesStorageClient,
    private readonly companion: CompanionStorageClient,
    private readonly lifecycle: Lifecycle,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    const everyMs = Math.min(shareEveryMs, sweepMsOf(this.settings));
    this.lifecycle.every(everyMs, 'apply storage quotas', async () => {
      for (const { namespace } of await acrossNamespaces(() => this.database.policy.findMany()))
        await inNamespace(namespace, () => this.shareRoom());
    });
  }

  async read(): Promise<Storage> {
    const [{ quotaBytes }, artifacts, { bytes: files }, { bytes: baselines }, { bytes: phones }] =
      await Promise.all([
        this.policies.get(),
        this.blobs.measure(),
        this.recordings.measureStorage({}),
        this.baselines.measureStorage({}),
        this.companion.measureStorage({}),
      ]);
    const usedBytes = artifacts + files + baselines + phones;
    return { quotaBytes, usedBytes, parts: { artifacts, files, baselines, phones } };
  }

  /** One at a time, or a sweep that read the old quota could undo a new one. */
  shareRoom(): Promise<void> {
    const { namespace } = currentIdentity();
    return this.inTurn(() => inNamespace(namespace, () => this.tellServices()));
  }

  private async tellServices(): Promise<void> {
    const { quotaBytes } = await this.policies.get();
    const bytes =
      quotaBytes === null ? undefined : Math.max(0, quotaBytes - (await this.read()).usedBytes);
    await Promise.all([
      this.blobs.allow(bytes),
      this.recordings.allowStorage({ bytes }),
      this.baselines.allowStorage({ bytes }),
      this.companion.allowStorage({ bytes }),
    ]);
  }
}
