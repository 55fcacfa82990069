import {
  acceptWebSocket,
  Blobs,
  conflict,
  JobChannel,
  notFound,
  Route,
  sendStoredFile,
} from '@matinee/service-kit';
import { Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { Database } from '../database.ts';
import { RunList } from './run-list.ts';
import {
  type Batch,
  type ListQuery,
  listQuerySchema,
  recentQuerySchema,
  recentSchema,
  type Run,
  runListSchema,
  type TaskQuery,
  taskQuerySchema,
  taskSchema,
} from './schemas.ts';
import { Tasks } from './tasks.ts';

@Controller()
export class TasksController {
  constructor(
    private readonly tasks: Tasks,
    private readonly history: RunList,
    private readonly database: Database,
    private readonly channel: JobChannel,
    private readonly blobs: Blobs,
  ) {}

  @Route('GET', '/runner-tasks', {
    name: 'listRuns',
    summary: 'Lists runs, newest first',
    permission: 'read',
    reply: runListSchema,
  })
  list(
    @Query({ schema: listQuerySchema }) query: ListQuery,
  ): Promise<z.infer<typeof runListSchema>> {
    return this.history.list(query);
  }

  @Route('GET', '/ui-tests/recent-runs', {
    name: 'listRecentRuns',
    summary: 'Gives the last results of several tests',
    permission: 'read',
    reply: recentSchema,
  })
  recent(
    @Query({ schema: recentQuerySchema }) { uiTestIds }: z.infer<typeof recentQuerySchema>,
  ): Promise<z.infer<typeof recentSchema>> {
    return this.history.recent([...new Set(uiTestIds.split(',').filter(Boolean))]);
  }

  @Route('GET', '/runner-tasks/:id', {
    name: 'getTask',
    summary: 'Reads the result of a run or a batch',
    permission: 'read',
    reply: taskSchema,
    tool: { name: 'ui_run_get', isCore: true },
  })
  get(
    @Param('id') id: string,
    @Query({ schema: taskQuerySchema }) query: TaskQuery,
  ): Promise<Run | Batch> {
    return this.tasks.read(id, query);
  }

  @Route('GET', '/runner-tasks/:id/stream', {
    name: 'streamRun',
    summary: 'A WebSocket with the screen and progress of the try that is running',
    permission: 'read',
  })
  async stream(@Param('id') runId: string, @Res() reply: FastifyReply): Promise<void> {
    const latest = await this.database.try.findFirst({
      where: { runId },
      orderBy: { number: 'desc' },
      select: { id: true, status: true },
    });
    if (!latest) throw notFound(`run "${runId}"`);
    if (latest.status !== 'running') throw conflict('not_running', "This run isn't running");
    this.channel.showTo(await acceptWebSocket(reply), latest.id);
  }

  @Route('GET', '/artifacts/:id/:name', {
    name: 'getArtifact',
    summary: "Gives a run's picture, video, log or trace",
    permission: 'read',
  })
  async artifact(
    @Param('id') id: string,
    @Param('name') name: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const artifact = await this.database.artifact.findFirst({ where: { id, name } });
    if (!artifact) throw notFound('artifact');
    await sendStoredFile(reply, this.blobs, artifact);
  }
}
