import { overridesCodec } from '@matinee/contracts';
import {
  currentIdentity,
  invalid,
  nextCursor,
  notFound,
  type PageQuery,
  readPage,
} from '@matinee/service-kit';
import { suggestName, testFields } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import type { Environment as Row } from '../generated/client.ts';

const { baseUrl, vars, http } = testFields;
export const environmentInputSchema = z.strictObject({
  name: z.string().optional().describe('Ignored: the path names it.'),
  baseUrl,
  vars,
  http,
});
export const environmentSchema = z
  .object({ name: z.string(), baseUrl, vars, http })
  .meta({ id: 'Environment' });
export const environmentListSchema = z.object({
  environments: z.array(environmentSchema),
  nextCursor,
});
export type Environment = z.infer<typeof environmentSchema>;

const present = ({ name, document }: Row): Environment => ({
  name,
  ...overridesCodec.decode(document),
});

/** A named deployment of the app under test: its base URL, variables and HTTP settings. */
@Injectable()
export class Environments {
  constructor(private readonly database: Database) {}

  async put({ name, ...settings }: Environment): Promise<Environment> {
    const document = JSON.stringify(settings);
    const where = { namespace_name: { namespace: currentIdentity().namespace, name } };
    return present(
      await this.database.environment.upsert({
        where,
        create: { name, document },
        update: { document },
      }),
    );
  }

  async list(query: PageQuery): Promise<z.infer<typeof environmentListSchema>> {
    const page = await readPage(query, ['name', 'asc'], (rest) =>
      this.database.environment.findMany(rest),
    );
    return { environments: page.rows.map(present), nextCursor: page.nextCursor };
  }

  async get(name: string): Promise<Environment> {
    const row = await this.database.environment.findFirst({ where: { name } });
    if (!row) throw notFound(`environment "${name}"`);
    return present(row);
  }

  /** For a request that names one, where a wrong name is bad input. */
  async overridesJson(name: string): Promise<string> {
    const row = await this.database.environment.findFirst({ where: { name } });
    if (row) return row.document;
    const others = await this.database.environment.findMany({ select: { name: true }, take: 500 });
    throw invalid(
      `environment: there is none named "${name}"${suggestName(
        name,
        others.map((other) => other.name),
      )}`,
    );
  }

  async delete(name: string): Promise<void> {
    const { count } = await this.database.environment.deleteMany({ where: { name } });
    if (count === 0) throw notFound(`environment "${name}"`);
  }
}
