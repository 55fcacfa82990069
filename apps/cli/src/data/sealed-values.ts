import { sealingContext } from '@matinee/service-kit/stored';
import type { Client } from 'pg';
import { schemas, sqlName, tablesIn } from './schemas.ts';

export interface SealedValue {
  table: string;
  /** Where the row is, until it changes. */
  ctid: string;
  sealed: Buffer;
  context: string;
}

/** Every encrypted value, a few at a time. The connection is free for other queries between them. */
export async function* sealedValues(database: Client): AsyncGenerator<SealedValue> {
  for (const table of await tablesIn(database)) {
    if (!table.columns.includes('sealed')) continue;
    const what = schemas.get(table.schema)?.sealed?.[table.name];
    if (what === undefined)
      throw new Error(`This release doesn't know how ${sqlName(table)} is encrypted`);
    await database.query(
      `DECLARE sealed CURSOR WITH HOLD FOR SELECT ctid, sealed, namespace, ${what} AS what FROM ${sqlName(table)} WHERE sealed IS NOT NULL`,
    );
    for (;;) {
      const { rows } = await database.query<
        Pick<SealedValue, 'ctid' | 'sealed'> & { namespace: string; what: string }
      >('FETCH 5 FROM sealed');
      if (rows.length === 0) break;
      for (const row of rows)
        yield { ...row, table: sqlName(table), context: sealingContext(row.namespace, row.what) };
    }
    await database.query('CLOSE sealed');
  }
}
