import { randomUUID } from 'node:crypto';
import { markdownTryCodec, type Release, subjects, type WorkerJob } from '@matinee/contracts';
import { Bus, GridClient, inNamespace, Lifecycle } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import pRetry from 'p-retry';
import { Cancelled, ReplicaStopped } from '../conversations/endings.ts';
import { ConversationJobs } from './conversation-jobs.ts';

/** More wait in the queue, for this replica or another. A chat never waits for a Markdown run. */
const slots = { markdown: 8, chat: 1000 };
const heartbeatsPerLease = 8;

/** Takes this replica's jobs from the grid, and keeps their leases. */
@Injectable()
export class GridWorker implements OnApplicationBootstrap {
  private readonly workerId = randomUUID();
  private readonly running = new Map<string, AbortController>();
  /** Repeated until the grid has answered a heartbeat that carried them. */
  private readonly releases = new Map<string, Release>();
  private leaseMs?: number;
  private timer?: NodeJS.Timeout;
  private wake: () => void = () => undefined;

  constructor(
    private readonly jobs: ConversationJobs,
    private readonly grid: GridClient,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.wake = this.lifecycle.every(5000, 'take jobs from the grid', () => this.heartbeat());
    this.bus.subscribe(subjects.agentJobsQueued, this.wake);
    this.lifecycle.stopping.addEventListener('abort', () => {
      for (const stop of this.running.values()) stop.abort(new ReplicaStopped());
    });
  }

  private async heartbeat(): Promise<void> {
    const released = new Map(this.releases);
    const report = { workerId: this.workerId, slots, releases: [...released.values()] };
    try {
      // A call needs a namespace, though the grid gives jobs of all of them.
      const { jobs, leaseMs } = await inNamespace('default', () => this.grid.work(report));
      this.leaseMs = leaseMs;
      for (const jobId of released.keys()) this.releases.delete(jobId);
      if (!this.lifecycle.stopping.aborted) this.follow(jobs);
    } finally {
      clearTimeout(this.timer);
      if (this.leaseMs && this.running.size > 0)
        this.timer = setTimeout(this.wake, this.leaseMs / heartbeatsPerLease).unref();
    }
  }

  /** Starts and stops work, until what runs here is what the grid says this replica holds. */
  private follow(held: WorkerJob[]): void {
    const heldIds = new Set(held.map(({ jobId }) => jobId));
    for (const [jobId, stop] of this.running)
      if (!heldIds.has(jobId)) stop.abort(new ReplicaStopped());
    for (const job of held) {
      if (!this.running.has(job.jobId) && !this.releases.has(job.jobId))
        this.lifecycle.background('carry out a job', this.carryOut(job));
      if (job.cancelRequested) this.running.get(job.jobId)?.abort(new Cancelled());
    }
  }

  private async carryOut({ jobId, number, namespace, payload }: WorkerJob): Promise<void> {
    const stop = new AbortController();
    const release = { attempt: { jobId, number }, finished: false };
    this.running.set(jobId, stop);
    const unsubscribe = this.bus.subscribe(subjects.cancel(jobId), () =>
      stop.abort(new Cancelled()),
    );
    try {
      const planTry = payload ? markdownTryCodec.decode(payload) : undefined;
      // This outlasts a restart of the database or of another service. It never runs a conversation again.
      await pRetry(
        () => inNamespace(namespace, () => this.jobs.carryOut(jobId, stop.signal, planTry)),
        { retries: 100, maxTimeout: 2000, shouldRetry: () => !stop.signal.aborted },
      );
      release.finished = true;
    } finally {
      unsubscribe();
      this.running.delete(jobId);
      this.releases.set(jobId, release);
      this.wake();
    }
  }
}
