import { importTests } from '@matinee/codegen/import';
import { fileQuerySchema } from '@matinee/contracts';
import { Route } from '@matinee/service-kit';
import { testSchema } from '@matinee/steps';
import { decodeText } from '@matinee/steps/text';
import { Controller, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

const leftOutSchema = z
  .object({ where: z.string(), what: z.string(), why: z.string() })
  .meta({ id: 'LeftOut' });
const importSchema = z.object({
  tests: z.array(z.object({ test: testSchema, leftOut: z.array(leftOutSchema) })),
});

@Controller()
export class ImportController {
  @Route('POST', '/ui-tests/import', {
    name: 'importTests',
    summary: 'Reads a Chrome Recorder, Selenium IDE, Playwright or Matinee file, and saves nothing',
    permission: 'write',
    upload: true,
    maxMegabytes: 10,
    reply: importSchema,
    tool: { name: 'ui_tests_import' },
  })
  import(
    @Query({ schema: fileQuerySchema }) { name }: z.infer<typeof fileQuerySchema>,
    @Req() request: FastifyRequest<{ Body?: Buffer }>,
  ): z.infer<typeof importSchema> {
    return { tests: importTests(decodeText(request.body ?? new Uint8Array()), name) };
  }
}
