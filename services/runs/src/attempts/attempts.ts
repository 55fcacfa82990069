import { signInsCodec, subjects } from '@matinee/contracts';
import type { Job } from '@matinee/replay';
import type { Artifact } from '@matinee/results';
import {
  Blobs,
  Bus,
  currentAttempt,
  fetchFile,
  fetchSecrets,
  forbidden,
  RecordingsClient,
  SessionsClient,
} from '@matinee/service-kit';
import { filesUsedBy, secretsUsedBy, signInsUsedBy, visualSettingsSchema } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import {
  type BegunRun,
  scriptOf,
  settingsOf,
  type StoredRun,
  withScript,
} from '../documents/stored-run.ts';
import { PlanSignIns } from '../plans/sign-ins.ts';
import { presentArtifact } from '../reading/artifact-view.ts';
import { Transitions } from '../tries/transitions.ts';
import { Verdicts } from '../tries/verdicts.ts';

/** What a runner gets from us while its attempt is the current one, and no longer. */
@Injectable()
export class Attempts {
  constructor(
    private readonly database: Database,
    private readonly transitions: Transitions,
    private readonly verdicts: Verdicts,
    private readonly recordings: RecordingsClient,
    private readonly sessions: SessionsClient,
    private readonly planSignIns: PlanSignIns,
    private readonly blobs: Blobs,
    private readonly bus: Bus,
  ) {}

  /** Gives no job to an attempt that is too late. Asking again gives the same job. */
  async start(): Promise<Job | undefined> {
    const attempt = currentAttempt();
    const run = await this.transitions.begin(attempt);
    if (!run) {
      await this.verdicts.endUnreported(attempt.jobId, attempt.number);
      return undefined;
    }
    this.bus.publish(subjects.batchChanged(run.batchId));
    return this.jobFor(run);
  }

  async readFile(id: string, offset: number): ReturnType<typeof fetchFile> {
    if (!filesUsedBy(scriptOf(await this.ownRun())).includes(id))
      throw forbidden(`This run has no file "${id}"`);
    return fetchFile(this.recordings, id, offset);
  }

  async readSnapshot(): ReturnType<typeof fetchFile> {
    const { snapshotId: id = '' } = settingsOf(await this.ownRun());
    const { archive } = await this.sessions.openSnapshot({ id });
    return { name: 'snapshot', contentType: 'application/gzip', data: archive.toString('base64') };
  }

  async saveSnapshot(archive: Buffer): Promise<void> {
    const { capturesSnapshot: id } = settingsOf(await this.ownRun());
    if (id === undefined) throw forbidden('This run captures no snapshot');
    await this.sessions.fillSnapshot({ id, archive });
  }

  async saveArtifact(name: string, contentType: string, data: Buffer): Promise<Artifact> {
    const { id: tryId, attempt } = this.ownTry();
    if ((await this.database.try.count({ where: this.ownTry() })) === 0)
      throw forbidden('This attempt is over');
    const content = { contentType, size: data.length, hash: await this.blobs.put(data) };
    const where = { tryId_attempt_name: { tryId, attempt, name } };
    return presentArtifact(
      await this.database.artifact.upsert({
        where,
        create: { tryId, attempt, name, ...content },
        update: content,
      }),
    );
  }

  private async ownRun(): Promise<StoredRun> {
    const found = await this.database.try.findFirst({
      where: this.ownTry(),
      include: { run: { include: withScript } },
    });
    if (!found) throw forbidden('This attempt is over');
    return found.run;
  }

  /** The policy as it is when the run starts, not as it was when it was asked for. */
  private async trafficFor(run: BegunRun): Promise<Job['traffic']> {
    const { captureTraffic, decryptHttps: decrypt } = settingsOf(run);
    return {
      capture: captureTraffic && (await this.sessions.getTrafficPolicy({})).captureEnabled,
      decrypt,
    };
  }

  private ownTry(): { id: string; attempt: number; status: 'running' } {
    const { jobId, number } = currentAttempt();
    return { id: jobId, attempt: number, status: 'running' };
  }

  private async jobFor(run: BegunRun): Promise<Job> {
    const script = scriptOf(run);
    const settings = settingsOf(run);
    const { recordVideo = true, recordTrace = false, snapshotId, capturesSnapshot } = settings;
    const ids = signInsUsedBy(script);
    const [secrets, signIns] = await Promise.all([
      fetchSecrets(this.recordings, secretsUsedBy(script)),
      ids.length > 0 ? this.sessions.getSignIns({ ids }) : undefined,
    ]);
    const job: Job = {
      ...script,
      engine: run.engine,
      seed: run.seed,
      secrets,
      storageStates: signInsCodec.decode(signIns?.statesJson ?? '{}'),
      storageStateId: script.test.storageStateId,
      snapshot: capturesSnapshot ? 'capture' : snapshotId ? 'restore' : undefined,
      traffic: run.engine === 'android' ? await this.trafficFor(run) : undefined,
      healing: { heal: settings.heal, ai: settings.aiHeal },
      evidence: { video: recordVideo, trace: recordTrace },
      visual: visualSettingsSchema.parse(settings),
      failOnWarnings: settings.failOnWarnings,
    };
    return run.part ? this.planSignIns.addTo(job, run) : job;
  }
}
