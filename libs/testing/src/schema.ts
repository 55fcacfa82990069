// Describes a service's tables twice, as lines that can be compared: from schema.prisma, and from
// the database that its migrations make. Prisma's own comparison needs a program that npm doesn't have.
import { readFileSync } from 'node:fs';
import { Lifecycle, Log, Postgres, Settings } from '@matinee/service-kit';
import type { Stored } from '@matinee/service-kit/stored';
import { getDMMF } from '@prisma/get-dmmf';
import { startStores } from './stores.ts';

const sqlTypes: Record<string, string> = {
  String: 'text',
  Int: 'int4',
  BigInt: 'int8',
  Float: 'float8',
  Boolean: 'bool',
  Bytes: 'bytea',
  Json: 'jsonb',
  DateTime: 'timestamp',
};

function declared(datamodel: string) {
  const parsed = getDMMF({ datamodel });
  if (!('datamodel' in parsed)) throw parsed.error;
  const { models, enums, indexes } = parsed.datamodel;
  const tableOf = (model: string) => models.find(({ name }) => name === model)?.dbName ?? model;
  const enumOf = (type: string) => enums.find(({ name }) => name === type)?.dbName ?? type;
  const lines = enums.map(
    ({ name, values }) =>
      `enum ${enumOf(name)} (${values
        .map((value) => value.name)
        .toSorted()
        .join(', ')})`,
  );
  for (const model of models) {
    const table = tableOf(model.name);
    for (const field of model.fields) {
      const type =
        field.nativeType?.[0].toLowerCase() ?? sqlTypes[field.type] ?? enumOf(field.type);
      if (field.kind !== 'object')
        lines.push(
          `column ${table}.${field.name} ${field.isList ? '_' : ''}${type}${field.isRequired ? ' not null' : ''}`,
        );
      else if (field.relationFromFields?.length) {
        const onDelete = field.relationOnDelete ?? (field.isRequired ? 'Restrict' : 'SetNull');
        lines.push(
          `foreign key ${table} (${field.relationFromFields.join(', ')}) to ${tableOf(field.type)} ${onDelete}`,
        );
      }
    }
  }
  for (const { model, type, fields } of indexes)
    lines.push(`${type} index ${tableOf(model)} (${fields.map(({ name }) => name).join(', ')})`);
  return lines.toSorted();
}

const columnsOf = (table: string, numbers: string) => `(
  SELECT string_agg(attname, ', ' ORDER BY place)
  FROM unnest(${numbers}) WITH ORDINALITY AS keys (number, place)
  JOIN pg_attribute ON attrelid = ${table} AND attnum = number)`;

// Prisma can't declare an index that is partial or on an expression, so those are left out.
const migrated = `
  WITH tables AS (
    SELECT oid, relname FROM pg_class
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname <> 'migrations')
  SELECT format('column %s.%s %s%s', relname, attname, typname, CASE WHEN attnotnull THEN ' not null' END) AS line
  FROM tables JOIN pg_attribute ON attrelid = tables.oid JOIN pg_type ON pg_type.oid = atttypid
  WHERE attnum > 0
  UNION ALL
  SELECT format('%s index %s (%s)', CASE WHEN indisprimary THEN 'id' WHEN indisunique THEN 'unique' ELSE 'normal' END,
    relname, ${columnsOf('indrelid', 'indkey')})
  FROM tables JOIN pg_index ON indrelid = tables.oid
  WHERE indpred IS NULL AND indexprs IS NULL
  UNION ALL
  SELECT format('foreign key %s (%s) to %s %s', relname, ${columnsOf('conrelid', 'conkey')}, confrelid::regclass,
    CASE confdeltype WHEN 'c' THEN 'Cascade' WHEN 'n' THEN 'SetNull' ELSE 'Restrict' END)
  FROM tables JOIN pg_constraint ON conrelid = tables.oid AND contype = 'f'
  UNION ALL
  SELECT format('enum %s (%s)', typname, string_agg(enumlabel, ', ' ORDER BY enumlabel))
  FROM pg_type JOIN pg_enum ON enumtypid = pg_type.oid
  WHERE typnamespace = current_schema()::regnamespace GROUP BY typname`;

export async function describeSchema({ schema, migrations }: Stored) {
  const stores = await startStores();
  const settings = new Settings(schema, { ...stores.env, MATINEE_LOG_LEVEL: 'silent' });
  const log = new Log(settings);
  const postgres = new Postgres(settings, new Lifecycle(log), log);
  try {
    await postgres.migrate(migrations);
    const { rows } = await postgres.pool.query(migrated);
    return {
      migrated: rows.map(({ line }) => line).toSorted(),
      declared: declared(readFileSync(new URL('schema.prisma', migrations), 'utf8')),
    };
  } finally {
    await postgres.onApplicationShutdown();
    await stores.dispose();
  }
}
