import { subjects } from '@matinee/contracts';
import { Bus, GridClient, Lifecycle, Refusal } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { settingsOf } from '../documents/stored-run.ts';
import { Submitter } from '../submitting/submitter.ts';
import { Verdicts } from '../tries/verdicts.ts';
import { notCreated, type WantedSession } from './capabilities.ts';

const maxQueuedMs = 600_000;
const explainEveryMs = 1000;

interface SessionState {
  jobId: string;
  batchId: string;
  status: string;
  error: string | null;
}

/** A WebDriver session is a run with no steps, and has that run's id. */
@Injectable()
export class HubSessions {
  constructor(
    private readonly database: Database,
    private readonly submitter: Submitter,
    private readonly verdicts: Verdicts,
    private readonly grid: GridClient,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Queues a session, and gives its id once a runner has it. It is cancelled if `gone` aborts first. */
  async open({ name, video, ...settings }: WantedSession, gone: AbortSignal): Promise<string> {
    const { app } = settings.hub;
    const onDevice = app && ({ platform: 'android', app: app.package, apk: app.apk } as const);
    const script = { test: { name, steps: [], ...onDevice }, subflows: {} };
    const { taskId: id } = await this.submitter.store([{ script, versions: {}, rows: [{}] }], {
      ...settings,
      engine: settings.hub.engine,
      recordVideo: video,
    });
    try {
      await this.waitForRunner(id, gone);
      return id;
    } catch (error) {
      await this.cancel(id);
      throw error;
    }
  }

  async cancel(id: string): Promise<void> {
    await this.verdicts.cancel(id);
  }

  async find(id: string): Promise<SessionState | undefined> {
    const run = await this.database.run.findFirst({
      where: { id },
      select: {
        batchId: true,
        status: true,
        error: true,
        batch: true,
        tries: { select: { id: true } },
      },
    });
    const jobId = run?.tries[0]?.id;
    return run && jobId && settingsOf(run).hub ? { ...run, jobId } : undefined;
  }

  private async waitForRunner(id: string, gone: AbortSignal): Promise<void> {
    const deadline = Date.now() + maxQueuedMs;
    let state = await this.find(id);
    while (state?.status === 'queued') {
      const { batchId, jobId } = state;
      state = await this.bus.waitFor(
        subjects.batchChanged(batchId),
        explainEveryMs,
        () => this.find(id),
        (now) => now?.status !== 'queued',
      );
      if (gone.aborted) throw notCreated('The client has gone');
      if (state?.status !== 'queued') break;
      if (this.lifecycle.stopping.aborted) throw notCreated('The server is restarting');
      const explained = await this.grid.explain({ ids: [jobId] }).catch(() => undefined);
      const { matched = true, reason = 'No runner took it' } = explained?.jobs[jobId] ?? {};
      if (!matched || Date.now() > deadline) throw notCreated(reason.replace(/\. The run .*/, ''));
    }
    if (state?.status !== 'running') throw notCreated(state?.error ?? 'It was cancelled');
  }
}

export function noSuchSession(state?: SessionState): Refusal {
  const reason = state ? `has ended${state.error ? `: ${state.error}` : ''}` : 'is not known';
  return new Refusal(404, 'invalid session id', `This session ${reason}`);
}
