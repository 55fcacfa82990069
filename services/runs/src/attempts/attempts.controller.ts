import {
  faultSchema,
  fileQuerySchema,
  fileReplySchema,
  maxSnapshotMegabytes,
  type PartQuery,
  partQuerySchema,
  startReplySchema,
  verdictSchema,
} from '@matinee/contracts';
import { type Artifact, artifactSchema, isFinished } from '@matinee/results';
import {
  currentAttempt,
  doneSchema,
  invalid,
  Route,
  unknownType,
  uploadedType,
} from '@matinee/service-kit';
import { Body, Controller, Param, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { TakenFingerprints } from '../healing/taken-fingerprints.ts';
import { PlanProgress } from '../plans/plan-progress.ts';
import { PlanSignIns } from '../plans/sign-ins.ts';
import { Verdicts } from '../tries/verdicts.ts';
import { Attempts } from './attempts.ts';

/** What the runner of a run calls. Its token says which try and attempt. */
@Controller()
export class AttemptsController {
  constructor(
    private readonly attempts: Attempts,
    private readonly verdicts: Verdicts,
    private readonly fingerprints: TakenFingerprints,
    private readonly planSignIns: PlanSignIns,
    private readonly planProgress: PlanProgress,
  ) {}

  @Route('POST', '/attempts/run/start', {
    name: 'startRunAttempt',
    summary: 'Gives a runner its job',
    permission: 'attempt',
    reply: startReplySchema,
  })
  async start(): Promise<z.infer<typeof startReplySchema>> {
    return { job: await this.attempts.start() };
  }

  @Route('GET', '/attempts/run/files/:id', {
    name: 'readRunFile',
    summary: 'Gives a part of a file that the test uploads or installs',
    permission: 'attempt',
    reply: fileReplySchema,
  })
  readFile(
    @Param('id') id: string,
    @Query({ schema: partQuerySchema }) { offset }: PartQuery,
  ): Promise<z.infer<typeof fileReplySchema>> {
    return this.attempts.readFile(id, offset);
  }

  @Route('GET', '/attempts/run/snapshot', {
    name: 'readRunSnapshot',
    summary: 'Gives the app data that the run starts from',
    permission: 'attempt',
    reply: fileReplySchema,
  })
  readSnapshot(): Promise<z.infer<typeof fileReplySchema>> {
    return this.attempts.readSnapshot();
  }

  @Route('POST', '/attempts/run/snapshot', {
    name: 'reportSnapshot',
    summary: 'Stores the app data that the run was to capture',
    permission: 'attempt',
    upload: true,
    maxMegabytes: maxSnapshotMegabytes,
    reply: doneSchema,
  })
  async saveSnapshot(@Req() request: FastifyRequest<{ Body: Buffer }>): Promise<void> {
    await this.attempts.saveSnapshot(request.body);
  }

  @Route('POST', '/attempts/run/artifacts', {
    name: 'reportArtifact',
    summary: 'Stores evidence',
    permission: 'attempt',
    upload: true,
    maxMegabytes: 200,
    reply: artifactSchema,
  })
  saveArtifact(
    @Query({ schema: fileQuerySchema }) { name }: z.infer<typeof fileQuerySchema>,
    @Req() request: FastifyRequest<{ Body: Buffer }>,
  ): Promise<Artifact> {
    return this.attempts.saveArtifact(name, uploadedType(request) ?? unknownType, request.body);
  }

  @Route('POST', '/attempts/run/verdict', {
    name: 'reportVerdict',
    summary: 'Ends a try with its result',
    permission: 'attempt',
    maxMegabytes: 50,
    maxValues: 5_000_000,
    reply: doneSchema,
  })
  async verdict(
    @Body({ schema: verdictSchema }) { result, signIn }: z.infer<typeof verdictSchema>,
  ): Promise<void> {
    const { jobId, number } = currentAttempt();
    const { status } = result;
    if (!isFinished(status)) throw invalid(`result.status: "${status}" is not a verdict`);
    await this.fingerprints.store(jobId, number, result);
    if (signIn && status === 'passed') await this.planSignIns.keep(jobId, number, signIn);
    // Artifacts are listed from what was stored, so that a runner can't put its own links in a report.
    const planRunId = await this.verdicts.accept(jobId, number, {
      ...result,
      status,
      artifacts: [],
    });
    if (planRunId) await this.planProgress.advance(planRunId);
  }

  @Route('POST', '/attempts/run/fault', {
    name: 'reportRunFault',
    summary: "Says why a job couldn't be carried out",
    permission: 'attempt',
    reply: doneSchema,
  })
  async fault(
    @Body({ schema: faultSchema }) { error }: z.infer<typeof faultSchema>,
  ): Promise<void> {
    const { jobId, number } = currentAttempt();
    await this.verdicts.endUnreported(jobId, number, error);
  }
}
