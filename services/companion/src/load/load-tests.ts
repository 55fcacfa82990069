import { notFound, type PageQuery, readPage, Sealer } from '@matinee/service-kit';
import { jsonCodec, outlineOf } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { Database } from '../database.ts';
import { loadOutlineSchema } from '../jobs/outline.ts';
import { type LoadTest, loadTestSchema, outlineOfLoad } from './load-test.ts';

export const savedLoadTestSchema = loadOutlineSchema
  .extend({ id: z.string(), name: z.string() })
  .meta({ id: 'SavedLoadTest' });
export type SavedLoadTest = z.infer<typeof savedLoadTestSchema>;

const loadTestCodec = jsonCodec('load test', outlineOf<LoadTest>(loadTestSchema.shape));

const present = (id: string, test: LoadTest): SavedLoadTest => ({
  id,
  name: test.name,
  ...outlineOfLoad(test),
});

@Injectable()
export class LoadTests {
  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  async save(test: LoadTest): Promise<SavedLoadTest> {
    const id = newId();
    const sealed = this.sealer.seal(JSON.stringify(test), `load test ${id}`);
    await this.database.loadTest.create({ data: { id, sealed } });
    return present(id, test);
  }

  async page(query: PageQuery): Promise<{ loadTests: SavedLoadTest[]; nextCursor: string | null }> {
    const { rows, nextCursor } = await readPage(query, ['id', 'desc'], (page) =>
      this.database.loadTest.findMany(page),
    );
    return { loadTests: rows.map((row) => present(row.id, this.open(row))), nextCursor };
  }

  async get(id: string): Promise<LoadTest> {
    const row = await this.database.loadTest.findFirst({ where: { id } });
    if (!row) throw notFound(`load test "${id}"`);
    return this.open(row);
  }

  async delete(id: string): Promise<void> {
    const { count } = await this.database.loadTest.deleteMany({ where: { id } });
    if (count === 0) throw notFound(`load test "${id}"`);
  }

  private open({ id, sealed }: { id: string; sealed: Uint8Array }): LoadTest {
    return loadTestCodec.decode(this.sealer.open(sealed, `load test ${id}`));
  }
}
