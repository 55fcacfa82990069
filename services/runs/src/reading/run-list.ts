import { containing, currentIdentity, readPage } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Database } from '../database.ts';
import type { Prisma } from '../generated/client.ts';
import { summarize } from './run-view.ts';
import type { ListQuery, recentSchema, runListSchema } from './schemas.ts';

type Recent = z.infer<typeof recentSchema>;

const maxListedNames = 200;

@Injectable()
export class RunList {
  constructor(private readonly database: Database) {}

  async list({
    limit,
    cursor,
    search,
    ...filter
  }: ListQuery): Promise<z.infer<typeof runListSchema>> {
    const name = await this.nameFilter(search);
    const { rows, nextCursor } = await readPage(
      { limit, cursor },
      ['id', 'desc'],
      ({ where, ...page }) =>
        this.database.run.findMany({
          where: { ...where, ...filter, name },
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

  /**
   * Looking for a rare word in every run is slow, and there are far fewer names than runs. So this
   * hops from name to name in the index. A word that many names have is soon found in the runs.
   */
  private async nameFilter(search?: string): Promise<Prisma.StringFilter | undefined> {
    const words = containing(search);
    if (!words) return undefined;
    const { namespace } = currentIdentity();
    const found = await this.database.$queryRaw<{ name: string }[]>`
      WITH RECURSIVE names AS (
        SELECT min(name) AS name FROM runs WHERE namespace = ${namespace}
        UNION ALL
        SELECT (SELECT min(name) FROM runs WHERE namespace = ${namespace} AND name > names.name)
        FROM names WHERE name IS NOT NULL
      )
      SELECT name FROM names WHERE name ILIKE ${`%${words.contains}%`} LIMIT ${maxListedNames + 1}`;
    return found.length > maxListedNames ? words : { in: found.map(({ name }) => name) };
  }
}
