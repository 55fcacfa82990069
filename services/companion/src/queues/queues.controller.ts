import { doneSchema, invalid, notFound, Route } from '@matinee/service-kit';
import { Body, Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Database } from '../database.ts';
import { type Job, Queue } from '../generated/client.ts';
import { JobFinisher } from '../jobs/job-finisher.ts';
import { jobOver, Jobs } from '../jobs/jobs.ts';
import { outlineOf } from '../jobs/outline.ts';
import { type Ending, type Result, resultSchema } from '../jobs/results.ts';
import { judgeLoad } from '../load/load-test.ts';
import { live, type Wait, waitSchema } from '../routes.ts';
import { judgeRun } from '../runs/verdict.ts';
import { Polls } from './polls.ts';

// Matinee has no fuzz jobs, but a client that polls every queue is not refused.
const polled = new Set([...Object.values(Queue), 'fuzz']);

@Controller()
export class QueuesController {
  constructor(
    private readonly database: Database,
    private readonly polls: Polls,
    private readonly jobs: Jobs,
    private readonly finisher: JobFinisher,
  ) {}

  @Route('GET', `${live}/:queue/next`, {
    name: 'phoneNextJob',
    summary: "Gives a phone the oldest job that it hasn't acknowledged, or 204",
    permission: 'device',
  })
  async next(
    @Param('id') id: string,
    @Param('queue') queue: string,
    @Query({ schema: waitSchema }) { wait }: Wait,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    if (!polled.has(queue)) throw notFound(`queue "${queue}"`);
    const hangUp = new AbortController();
    reply.raw.once('close', () => hangUp.abort());
    const job = await this.polls.next(id, queue, wait * 1000, hangUp.signal);
    await reply
      .code(job ? 200 : 204)
      .header('cache-control', 'no-store')
      .send(job);
  }

  @Route('POST', `${live}/jobs/:jobId/ack`, {
    name: 'phoneTakeJob',
    summary: 'A phone takes a job',
    permission: 'device',
    reply: doneSchema,
  })
  async take(@Param('id') id: string, @Param('jobId') jobId: string): Promise<void> {
    await this.jobs.take(id, jobId);
  }

  @Route('POST', `${live}/jobs/:jobId/result`, {
    name: 'phoneEndJob',
    summary: 'A phone reports how a job went',
    permission: 'device',
    reply: doneSchema,
  })
  async report(
    @Param('id') id: string,
    @Param('jobId') jobId: string,
    @Body({ schema: resultSchema }) result: Result,
  ): Promise<void> {
    const job = await this.jobs.ofDevice(id, jobId);
    if (job.status === 'queued') throw invalid('The job has not been acknowledged');
    if (await this.finisher.end(jobId, await this.judge(job, result), { reported: true })) return;
    if (!(await this.jobs.ofDevice(id, jobId)).reported) throw jobOver();
  }

  private async judge(job: Job, result: Result): Promise<Ending> {
    if (job.queue === 'load') return judgeLoad(result);
    if (job.queue !== 'run')
      return { status: result.error === undefined ? 'passed' : 'broken', result };
    const recorded = await this.database.clip.findMany({ where: { runId: job.id } });
    const { steps = [] } = outlineOf(job);
    return judgeRun(steps, result, new Map(recorded.map(({ step, id }) => [step, id])));
  }
}
