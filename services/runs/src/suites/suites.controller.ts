import { Blobs, doneSchema, Route } from '@matinee/service-kit';
import { Body, Controller, Param, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import {
  type BegunSuite,
  begunSuiteSchema,
  storedResultsSchema,
  suiteEndSchema,
  suiteFileSchema,
  type SuiteRequest,
  suiteRequestSchema,
  suiteResultsSchema,
} from './schemas.ts';
import { Shards } from './shards.ts';
import { SuiteResults } from './suite-results.ts';

/** Takes the results of tests that another tool has run. */
@Controller()
export class SuitesController {
  constructor(
    private readonly shards: Shards,
    private readonly results: SuiteResults,
    private readonly blobs: Blobs,
  ) {}

  @Route('POST', '/suite-runs', {
    name: 'beginSuiteRun',
    summary: "Opens a batch for the results of another tool's suite, or joins a shard to one",
    permission: 'write',
    reply: begunSuiteSchema,
  })
  begin(@Body({ schema: suiteRequestSchema }) request: SuiteRequest): Promise<BegunSuite> {
    return this.shards.begin(request);
  }

  @Route('POST', '/suite-files', {
    name: 'uploadSuiteFile',
    summary: "Stores a file for a suite's result to attach",
    permission: 'write',
    upload: true,
    maxMegabytes: 200,
    reply: suiteFileSchema,
  })
  async upload(
    @Req() { body }: FastifyRequest<{ Body: Buffer }>,
  ): Promise<z.infer<typeof suiteFileSchema>> {
    return { id: await this.blobs.put(body) };
  }

  @Route('POST', '/suite-runs/:id/results', {
    name: 'addSuiteResults',
    summary: "Stores a suite's finished tests as runs",
    permission: 'write',
    maxMegabytes: 50,
    maxValues: 5_000_000,
    reply: storedResultsSchema,
  })
  async add(
    @Param('id') id: string,
    @Body({ schema: suiteResultsSchema }) { tests }: z.infer<typeof suiteResultsSchema>,
  ): Promise<z.infer<typeof storedResultsSchema>> {
    return { runs: await this.results.store(await this.shards.batchOf(id), tests) };
  }

  @Route('POST', '/suite-runs/:id/end', {
    name: 'endSuiteRun',
    summary: 'Says that a suite, or a shard of it, has sent everything',
    permission: 'write',
    reply: doneSchema,
  })
  end(
    @Param('id') id: string,
    @Body({ schema: suiteEndSchema }) { error }: z.infer<typeof suiteEndSchema>,
  ): Promise<void> {
    return this.shards.end(id, error);
  }
}
