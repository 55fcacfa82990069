import { doneSchema, Route } from '@matinee/service-kit';
import { Body, Controller, Param, Query } from '@nestjs/common';
import type { z } from 'zod';
import { Heals } from './heals.ts';
import {
  type Choice,
  choiceSchema,
  offersQuerySchema,
  offersSchema,
  type Retarget,
  retargetSchema,
  type Written,
  writtenSchema,
} from './schemas.ts';

@Controller()
export class HealsController {
  constructor(private readonly heals: Heals) {}

  @Route('GET', '/runner-tasks/:id/heals', {
    name: 'listHeals',
    summary: "Lists a run's heals, and whether each can be written back",
    permission: 'read',
    reply: offersSchema,
  })
  async list(
    @Param('id') id: string,
    @Query({ schema: offersQuerySchema }) query: z.infer<typeof offersQuerySchema>,
  ): Promise<z.infer<typeof offersSchema>> {
    return { heals: await this.heals.list(id, query.try) };
  }

  @Route('POST', '/runner-tasks/:id/heals/accept', {
    name: 'acceptHeals',
    summary: "Writes a passed run's heals, or one step's, into a new version",
    permission: 'write',
    reply: writtenSchema,
  })
  accept(
    @Param('id') id: string,
    @Body({ schema: choiceSchema }) choice: Choice,
  ): Promise<Written> {
    return this.heals.accept(id, choice);
  }

  @Route('POST', '/runner-tasks/:id/heals/reject', {
    name: 'rejectHeals',
    summary: "Keeps a run's heals, or one step's, from being tried again",
    permission: 'write',
    reply: doneSchema,
  })
  async reject(
    @Param('id') id: string,
    @Body({ schema: choiceSchema }) choice: Choice,
  ): Promise<void> {
    await this.heals.reject(id, choice);
  }

  @Route('POST', '/runner-tasks/:id/retarget', {
    name: 'retargetStep',
    summary: "Makes one of a failed step's nearest candidates its target, in a new version",
    permission: 'write',
    reply: writtenSchema,
  })
  retarget(
    @Param('id') id: string,
    @Body({ schema: retargetSchema }) request: Retarget,
  ): Promise<Written> {
    return this.heals.retarget(id, request);
  }
}
