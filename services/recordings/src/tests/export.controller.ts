import { exportAppium, exportPlaywright } from '@matinee/codegen';
import { ownTest } from '@matinee/heal';
import { withoutPasswords } from '@matinee/portable';
import { Route } from '@matinee/service-kit';
import type { Script } from '@matinee/steps';
import { formatTest } from '@matinee/steps/text';
import { Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Files } from '../files/files.ts';
import { Fingerprints } from '../fingerprints/fingerprints.ts';
import { testQuerySchema } from './schemas.ts';
import { Scripts } from './scripts.ts';
import { Tests } from './tests.ts';

const exportQuerySchema = testQuerySchema.extend({
  format: z
    .enum(['playwright', 'yaml', 'appium'])
    .optional()
    .describe("By default, the code for the test's platform."),
});

@Controller()
export class ExportController {
  constructor(
    private readonly tests: Tests,
    private readonly scripts: Scripts,
    private readonly files: Files,
    private readonly fingerprints: Fingerprints,
  ) {}

  @Route('GET', '/ui-tests/:id/export', {
    name: 'exportTest',
    summary: 'Gives a test as Playwright code, Appium code or YAML',
    permission: 'read',
    tool: { name: 'ui_test_export' },
  })
  async export(
    @Param('id') id: string,
    @Query({ schema: exportQuerySchema }) { format, version }: z.infer<typeof exportQuerySchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { test } = await this.tests.get(id, version);
    if (format === 'yaml') {
      const safe = await this.withoutPasswords(id, { test, subflows: {} });
      return reply.type('text/plain; charset=utf-8').send(formatTest(safe.test));
    }
    const { script, rows } = await this.scripts.gather({ id, test });
    const fileNames = await this.files.namesIn(script);
    const isAppium = format === undefined ? test.platform === 'android' : format === 'appium';
    const code = (isAppium ? exportAppium : exportPlaywright)(
      await this.withoutPasswords(id, script),
      {
        rows: rows.length > 0 ? rows : undefined,
        filePath: (file) => fileNames.get(file) ?? file,
      },
    );
    return reply.type('text/plain; charset=utf-8').send(code);
  }

  private async withoutPasswords(id: string, script: Script): Promise<Script> {
    const subflows = Object.entries(script.subflows).map(([source, test]) => ({
      source,
      id: source,
      test,
    }));
    const own = { source: ownTest, id, test: script.test };
    return withoutPasswords(script, await this.fingerprints.of([own, ...subflows]));
  }
}
