import { type CommandStatus, type JobReply, maxSilenceMs } from '@matinee/contracts';

const keptMs = 2 * maxSilenceMs;

/** The answers to recent commands, for a service that lost one on the way and asks again. */
export class Answers {
  private readonly statuses = new Map<string, CommandStatus>();

  async keep(id: string | undefined, answering: Promise<JobReply>): Promise<JobReply> {
    if (id === undefined) return answering;
    this.statuses.set(id, { state: 'working' });
    const answer = await answering;
    this.statuses.set(id, { state: 'done', answer });
    setTimeout(() => this.statuses.delete(id), keptMs).unref();
    return answer;
  }

  statusOf(id: string): CommandStatus {
    return this.statuses.get(id) ?? { state: 'unknown' };
  }
}
