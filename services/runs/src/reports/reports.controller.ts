import { AsyncResource } from 'node:async_hooks';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { diagnose } from '@matinee/diagnosis';
import {
  type Artifact,
  isFinished,
  placedSteps,
  type ReportedResult,
  withNotableSteps,
} from '@matinee/results';
import { type ReportFormatName, reportFormatNames, reportFormats } from '@matinee/results/formats';
import {
  conflict,
  Blobs,
  pack,
  type Packed,
  Refusal,
  shownTo,
  workerTasks,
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
import { type Batch, type Run, taskQuerySchema } from '../reading/schemas.ts';
import { Tasks } from '../reading/tasks.ts';
import type * as tasks from './reports.tasks.ts';

/** Each takes two runs' records to be read. The rest are explained by their failed step. */
const maxDiagnosed = 200;
const maxListedSteps = 100_000;
const maxMegabytes = 200;
const inWorker = workerTasks<typeof tasks>(new URL('reports.tasks.ts', import.meta.url));
const querySchema = z.object({ format: z.enum(reportFormatNames) });

/** The text of the `json` format, a run at a time, as all of it can be more than a string holds. */
async function* jsonOf(results: AsyncIterable<ReportedResult>): AsyncGenerator<string> {
  let before = '[';
  for await (const result of results) {
    yield before + JSON.stringify([result], undefined, 2).slice(1, -2);
    before = ',';
  }
  yield '\n]\n';
}

/** A stream is read when its socket has room, and must still act for the caller then. */
function streamOf(texts: AsyncGenerator<string>): Readable {
  const next = AsyncResource.bind(() => texts.next());
  return Readable.from({ [Symbol.asyncIterator]: () => ({ next }) }, { objectMode: false });
}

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
    const task = await this.tasks.read(id, taskQuerySchema.parse({ limit: 1 }));
    if (!isFinished(task.status))
      throw conflict('not_finished', 'There is no report until every run has ended');
    const results = this.resultsOf(task);
    const { extension, contentType } = reportFormats[format];
    const data = format === 'json' ? streamOf(jsonOf(results)) : await this.write(format, results);
    await sendMadeFile(reply, { name: `report-${id}.${extension}`, contentType, data });
  }

  private async *resultsOf(task: Run | Batch): AsyncGenerator<ReportedResult> {
    const identity = currentIdentity();
    let diagnosed = 0;
    for await (const run of 'runs' in task ? this.tasks.runsOf(task.id) : [task]) {
      const hasFailed = run.flaky || run.status === 'failed' || run.status === 'broken';
      const found = hasFailed && diagnosed++ < maxDiagnosed && (await this.failures.read(run.id));
      const page = `/ui/runs/uitest/${run.id}/report?namespace=${identity.namespace}`;
      yield shownTo(identity, {
        ...run,
        diagnosis: found ? diagnose(found.failure, found.lastPass) : undefined,
        reportUrl: this.publicUrl && new URL(page, this.publicUrl).href,
      });
    }
  }

  private async write(
    format: ReportFormatName,
    results: AsyncIterable<ReportedResult>,
  ): Promise<Buffer> {
    const packed: Packed<ReportedResult>[] = [];
    let [steps, bytes] = [0, 0];
    for await (const result of results) {
      if (steps <= maxListedSteps) steps += placedSteps(result).length;
      const one = pack(steps > maxListedSteps ? withNotableSteps(result) : result);
      packed.push(one);
      bytes += one.length;
      if (bytes > maxMegabytes * 2 ** 20)
        throw new Refusal(
          413,
          'too_large',
          `These results are over ${maxMegabytes} MB. Ask for the format json.`,
        );
    }
    const pictures = new Map<string, Buffer>();
    for (const artifact of format === 'html' ? await inWorker('picturesIn', format, packed) : []) {
      const picture = await this.read(artifact).catch(() => undefined);
      if (picture) pictures.set(artifact.url, picture);
    }
    return inWorker('write', format, packed, pictures);
  }

  private async read({ url }: Artifact): Promise<Buffer> {
    const id = /artifacts\/([^/]+)/.exec(url)?.[1] ?? '';
    const { hash } = await this.database.artifact.findFirstOrThrow({ where: { id } });
    return buffer(await this.blobs.open(hash));
  }
}
