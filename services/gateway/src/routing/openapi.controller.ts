import { Route } from '@matinee/service-kit';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { ApiDescription } from '../api-description.ts';

@Controller()
export class OpenApiController {
  constructor(private readonly description: ApiDescription) {}

  @Route('GET', '/openapi.json', {
    name: 'getOpenApi',
    summary: 'Describes this API',
    permission: 'read',
    reply: z.looseObject({}),
    tool: false,
  })
  describe(): Record<string, unknown> {
    return this.description.document;
  }
}
