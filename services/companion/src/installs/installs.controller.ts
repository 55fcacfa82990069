import { Blobs, notFound, Route, sendStoredFile, workerTasks } from '@matinee/service-kit';
import { shortText } from '@matinee/steps';
import { Body, Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Devices } from '../devices/devices.ts';
import { Jobs } from '../jobs/jobs.ts';
import { outlineOf } from '../jobs/outline.ts';
import { type Outcome, outcomeOf, outcomeSchema } from '../reports/outcomes.controller.ts';
import { live } from '../routes.ts';
import type * as tasks from './installs.tasks.ts';

const limitMs = 10 * 60_000;
const nameSchema = z.object({ name: shortText.optional().describe('By default, its package.') });

const inWorker = workerTasks<typeof tasks>(new URL('installs.tasks.ts', import.meta.url));

@Controller()
export class InstallsController {
  constructor(
    private readonly devices: Devices,
    private readonly jobs: Jobs,
    private readonly blobs: Blobs,
  ) {}

  @Route('POST', `${live}/install`, {
    name: 'installOnPhone',
    summary: 'Sends a phone an APK, which its owner has to accept',
    permission: 'write',
    upload: true,
    maxMegabytes: 200,
    reply: outcomeSchema,
    tool: false,
  })
  async install(
    @Param('id') id: string,
    @Query({ schema: nameSchema }) query: z.infer<typeof nameSchema>,
    @Body() apk: Buffer,
  ): Promise<Outcome> {
    const phone = await this.devices.able(id, 'install');
    const app = await inWorker('packageOf', apk);
    const [name, size, hash] = [query.name ?? app, apk.length, await this.blobs.put(apk)];
    const order = { name, size, sha256: hash };
    const job = { queue: 'install', name, order, outline: { size }, hash, limitMs } as const;
    return outcomeOf(await this.jobs.ofDevice(id, await this.jobs.add(phone, job)));
  }

  @Route('GET', `${live}/jobs/:jobId/file`, {
    name: 'phoneFetchApk',
    summary: 'Gives a phone the APK of its install',
    permission: 'device',
  })
  async fetch(
    @Param('id') id: string,
    @Param('jobId') jobId: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const job = await this.jobs.running(id, jobId);
    const { name, hash, size } = { ...job, ...outlineOf(job) };
    if (hash === null || size === undefined) throw notFound('file');
    const contentType = 'application/vnd.android.package-archive';
    await sendStoredFile(reply, this.blobs, { name, contentType, size, hash });
  }
}
