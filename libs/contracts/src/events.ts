import type { Verdict } from '@matinee/results';

export type JobKind = 'run' | 'session' | 'agent';

/** The grid gave a job up: no runner matched it, too many were lost, or one was lost after a cancel. */
export interface JobAbandoned {
  jobId: string;
  reason: string;
}

/** Durable events, by name. Each is delivered at least once, in the namespace that it came from. */
export interface Events {
  'run-abandoned': JobAbandoned;
  /** A run's job is queued again, as its runner was lost. That runner may have reported before. */
  'run-requeued': { jobId: string };
  'session-abandoned': JobAbandoned;
  'agent-abandoned': JobAbandoned;
  'run-finished': {
    runId: string;
    batchId: string;
    uiTestId: string | null;
    status: Verdict;
    engine: string;
  };
  'batches-expired': { batchIds: string[] };
  'evidence-expired': { runIds: string[] };
  /** A paired phone's scenario was queued, taken or ended. */
  'phone-run-changed': { jobId: string };
}

/** Messages that are not kept. Whoever waits for one also checks the database. */
export const subjects = {
  jobsQueued: 'grid.queued',
  agentJobsQueued: 'grid.queued.agent',
  cancel: (jobId: string) => `job.${jobId}.cancel`,
  command: (jobId: string) => `job.${jobId}.command`,
  frame: (jobId: string) => `job.${jobId}.frame`,
  update: (jobId: string) => `job.${jobId}.update`,
  batchChanged: (batchId: string) => `batch.${batchId}.changed`,
  sessionChanged: (sessionId: string) => `session.${sessionId}.changed`,
  conversationChanged: (id: string) => `conversation.${id}.changed`,
  tokenRevoked: (tokenId: string) => `token.${tokenId}.revoked`,
};
