import { ownTest } from '@matinee/heal';
import { withoutPasswords } from '@matinee/portable';
import { currentIdentity, pack, Route, shownTo } from '@matinee/service-kit';
import type { Script, Source } from '@matinee/steps';
import { Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Files } from '../files/files.ts';
import { Fingerprints } from '../fingerprints/fingerprints.ts';
import { inWorker } from './in-worker.ts';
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
    const text =
      format === 'yaml'
        ? await this.yaml({ id, test })
        : await this.code(
            { id, test },
            format ?? (test.platform === 'android' ? 'appium' : 'playwright'),
          );
    return reply.type('text/plain; charset=utf-8').send(text);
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

  private async yaml({ id, test }: Source): Promise<string> {
    const safe = await this.withoutPasswords(id, { test, subflows: {} });
    return inWorker('writeYaml', pack(shownTo(currentIdentity(), safe.test)));
  }

  private async code(source: Source, format: 'playwright' | 'appium'): Promise<string> {
    const { script, rows } = await this.scripts.gather(source);
    const fileNames = await this.files.namesIn(script);
    const shown = shownTo(currentIdentity(), {
      script: await this.withoutPasswords(source.id, script),
      rows,
    });
    return inWorker('writeCode', format, pack({ ...shown, fileNames }));
  }
}
