import { doneSchema, type PageQuery, pageQuerySchema, Route } from '@matinee/service-kit';
import { shortText } from '@matinee/steps';
import { Body, Controller, Param, Query } from '@nestjs/common';
import type { z } from 'zod';
import {
  type Environment,
  environmentInputSchema,
  environmentListSchema,
  Environments,
  environmentSchema,
} from './environments.ts';

@Controller()
export class EnvironmentsController {
  constructor(private readonly environments: Environments) {}

  @Route('GET', '/environments', {
    name: 'listEnvironments',
    summary: 'Lists environments',
    permission: 'read',
    reply: environmentListSchema,
  })
  list(
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<z.infer<typeof environmentListSchema>> {
    return this.environments.list(query);
  }

  @Route('GET', '/environments/:name', {
    name: 'getEnvironment',
    summary: 'Reads an environment',
    permission: 'read',
    reply: environmentSchema,
  })
  get(@Param('name') name: string): Promise<Environment> {
    return this.environments.get(name);
  }

  @Route('PUT', '/environments/:name', {
    name: 'putEnvironment',
    summary: 'Makes or replaces an environment',
    permission: 'write',
    reply: environmentSchema,
  })
  put(
    @Param('name', { schema: shortText }) name: string,
    @Body({ schema: environmentInputSchema }) settings: z.infer<typeof environmentInputSchema>,
  ): Promise<Environment> {
    return this.environments.put({ ...settings, name });
  }

  @Route('DELETE', '/environments/:name', {
    name: 'deleteEnvironment',
    summary: 'Deletes an environment',
    permission: 'write',
    reply: doneSchema,
  })
  async delete(@Param('name') name: string): Promise<void> {
    await this.environments.delete(name);
  }
}
