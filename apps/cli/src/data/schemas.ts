import { stored as agent } from '@matinee/agent-service/stored';
import { stored as baselines } from '@matinee/baselines-service/stored';
import { stored as companion } from '@matinee/companion-service/stored';
import { stored as gateway } from '@matinee/gateway-service/stored';
import { stored as grid } from '@matinee/grid-service/stored';
import { stored as recordings } from '@matinee/recordings-service/stored';
import { stored as runs } from '@matinee/runs-service/stored';
import type { Stored } from '@matinee/service-kit/stored';
import { stored as sessions } from '@matinee/sessions-service/stored';
import { stored as triage } from '@matinee/triage-service/stored';
import { type Client, escapeIdentifier } from 'pg';

const services: Stored[] = [
  gateway,
  recordings,
  sessions,
  baselines,
  runs,
  triage,
  agent,
  grid,
  companion,
];
export const schemas = new Map(services.map((stored) => [stored.schema, stored]));

export interface Table {
  schema: string;
  name: string;
  columns: string[];
}

export const sqlName = ({ schema, name }: Pick<Table, 'schema' | 'name'>): string =>
  `${escapeIdentifier(schema)}.${escapeIdentifier(name)}`;

export const withColumns = (table: Table): string =>
  `${sqlName(table)} (${table.columns.map(escapeIdentifier).join(', ')})`;

/** Every table that the services have in this database. */
export async function tablesIn(database: Client): Promise<Table[]> {
  const { rows } = await database.query<Table>(
    `SELECT nspname AS schema, relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace JOIN pg_attribute ON attrelid = pg_class.oid
     WHERE nspname = ANY($1) AND relkind = 'r' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     GROUP BY 1, 2 ORDER BY 1, 2`,
    [[...schemas.keys()]],
  );
  return rows;
}
