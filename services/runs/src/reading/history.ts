import { containing, currentIdentity, readPage } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Database } from '../database.ts';
import { summarize } from './run-view.ts';
import type { ListQuery, recentSchema, runListSchema } from './schemas.ts';

type Recent = z.infer<typeof recentSchema>;

@Injectable()
export class History {
  constructor(private readonly database: Database) {}

  async list({
    limit,
    cursor,
    search,
    ...filter
  }: ListQuery): Promise<z.infer<typeof runListSchema>> {
    const { rows, nextCursor } = await readPage(
      { limit, cursor },
      ['id', 'desc'],
      ({ where, ...page }) =>
        this.database.run.findMany({
          where: { ...where, ...filter, name: containing(search) },
          ...page,
        }),
    );
    return { runs: rows.map(summarize), nextCursor };
  }

  async recent(uiTestIds: string[]): Promise<Recent> {
    const rows = await this.database.$queryRaw<
      (Recent['tests'][string][number] & { test: string })[]
    >`
      SELECT test, run.* FROM unnest(${uiTestIds}::text[]) test CROSS JOIN LATERAL (
        SELECT id, status::text, flaky, "createdAt" FROM runs
        WHERE namespace = ${currentIdentity().namespace} AND "uiTestId" = test ORDER BY id DESC LIMIT 10
      ) run ORDER BY run.id DESC`;
    const tests = new Map<string, Recent['tests'][string]>(uiTestIds.map((id) => [id, []]));
    for (const { test, ...run } of rows) tests.get(test)?.push(run);
    return { tests: Object.fromEntries(tests) };
  }
}
