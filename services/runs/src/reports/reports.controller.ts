import { buffer } from 'node:stream/consumers';
import { diagnose } from '@matinee/diagnosis';
import { type Artifact, isFinished, type ReportedResult } from '@matinee/results';
import { reportFormatNames, reportFormats } from '@matinee/results/formats';
import {
  Blobs,
  conflict,
  currentIdentity,
  Route,
  sendMadeFile,
  Settings,
} from '@matinee/service-kit';
import { Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Database } from '../database.ts';
import { Failures } from '../history/failures.ts';
import { type Run, taskQuerySchema } from '../reading/schemas.ts';
import { Tasks } from '../reading/tasks.ts';

/** Each takes two runs' records to be read. The rest are explained by their failed step. */
const maxDiagnosed = 200;
const querySchema = z.object({ format: z.enum(reportFormatNames) });

@Controller()
export class ReportsController {
  private readonly publicUrl?: string;

  constructor(
    private readonly tasks: Tasks,
    private readonly failures: Failures,
    private readonly database: Database,
    private readonly blobs: Blobs,
    settings: Settings,
  ) {
    this.publicUrl = settings.get('MATINEE_PUBLIC_URL');
  }

  @Route('GET', '/runner-tasks/:id/report', {
    name: 'getReport',
    summary: 'Gives a finished run or batch as a file: JSON, JUnit, Excel, Markdown or HTML',
    permission: 'read',
  })
  async report(
    @Param('id') id: string,
    @Query({ schema: querySchema }) { format }: z.infer<typeof querySchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const results: ReportedResult[] = [];
    let diagnosed = 0;
    for (const run of await this.runsOf(id)) {
      const hasFailed = run.flaky || run.status === 'failed' || run.status === 'broken';
      const found = hasFailed && diagnosed++ < maxDiagnosed && (await this.failures.read(run.id));
      const page = `/ui/runs/uitest/${run.id}/report?namespace=${currentIdentity().namespace}`;
      results.push({
        ...run,
        diagnosis: found ? diagnose(found.failure, found.lastPass) : undefined,
        reportUrl: this.publicUrl && new URL(page, this.publicUrl).href,
      });
    }
    const { write, extension, contentType } = reportFormats[format];
    const data = await write(results, (artifact) => this.read(artifact));
    await sendMadeFile(reply, { name: `report-${id}.${extension}`, contentType, data });
  }

  private async runsOf(id: string): Promise<Run[]> {
    const runs: Run[] = [];
    let cursor: string | undefined;
    do {
      const task = await this.tasks.read(id, taskQuerySchema.parse({ cursor }));
      if (!isFinished(task.status))
        throw conflict('not_finished', 'There is no report until every run has ended');
      if (!('runs' in task)) return [task];
      runs.push(...task.runs);
      cursor = task.nextCursor ?? undefined;
    } while (cursor !== undefined);
    return runs;
  }

  private async read({ url }: Artifact): Promise<Buffer> {
    const id = /artifacts\/([^/]+)/.exec(url)?.[1] ?? '';
    const { hash } = await this.database.artifact.findFirstOrThrow({ where: { id } });
    return buffer(await this.blobs.open(hash));
  }
}
