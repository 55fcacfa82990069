import type { Database } from '../database.ts';
import type { Run } from '../generated/client.ts';

const atOnce = 500;

/** Every run of a batch in order, without its variables. Read in one go, 10,000 would hold up other requests. */
export async function runsOfBatch(database: Database, batchId: string): Promise<Run[]> {
  const runs: Run[] = [];
  for (let found = atOnce; found === atOnce;) {
    const page = await database.run.findMany({
      where: { batchId, id: { gt: runs.at(-1)?.id } },
      omit: { rowVars: true },
      orderBy: { id: 'asc' },
      take: atOnce,
    });
    for (const run of page) runs.push({ ...run, rowVars: null });
    found = page.length;
  }
  return runs;
}
