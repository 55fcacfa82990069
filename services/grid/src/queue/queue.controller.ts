import { Route } from '@matinee/service-kit';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { WaitingJobs } from './waiting-jobs.ts';

const queueSchema = z.object({
  running: z.int(),
  waiting: z
    .array(
      z.object({
        kind: z.string(),
        count: z.int(),
        since: z.date(),
        matched: z.boolean().describe('Whether a runner or a pool could take them.'),
        reason: z.string(),
      }),
    )
    .describe('Queued jobs with the same needs, longest waiting first. At most 100 groups.'),
});

@Controller()
export class QueueController {
  constructor(private readonly waiting: WaitingJobs) {}

  @Route('GET', '/queue', {
    name: 'getQueue',
    summary: "Says what is in the namespace's queue, and why it waits",
    permission: 'read',
    reply: queueSchema,
  })
  get(): Promise<z.infer<typeof queueSchema>> {
    return this.waiting.overview();
  }
}
