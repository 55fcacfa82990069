import {
  acrossNamespaces,
  conflict,
  currentIdentity,
  nextCursor,
  type PageQuery,
  pageQuerySchema,
  readPage,
  Route,
} from '@matinee/service-kit';
import { Body, Controller, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';

const namespaceSchema = z.strictObject({
  name: z
    .string()
    .regex(/^[A-Za-z0-9][\w-]{0,62}$/, 'a namespace has up to 63 letters, digits, "_" and "-"'),
});
const listSchema = z.object({ namespaces: z.array(namespaceSchema), nextCursor });
type Namespace = z.infer<typeof namespaceSchema>;

@Controller()
export class NamespacesController {
  constructor(private readonly database: Database) {}

  @Route('POST', '/namespaces', {
    name: 'createNamespace',
    summary: 'Makes a namespace',
    permission: 'operate',
    reply: namespaceSchema,
  })
  async create(@Body({ schema: namespaceSchema }) { name }: Namespace): Promise<Namespace> {
    const { count } = await this.database.namespace.createMany({
      data: { id: name },
      skipDuplicates: true,
    });
    if (count === 0) throw conflict('exists', `The namespace "${name}" already exists`);
    return { name };
  }

  @Route('GET', '/namespaces', {
    name: 'listNamespaces',
    summary: 'Lists the namespaces that you can use',
    permission: 'read',
    reply: listSchema,
  })
  async list(
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<z.infer<typeof listSchema>> {
    const { global, namespace, userId } = currentIdentity();
    const memberships =
      userId === undefined
        ? [{ namespace }]
        : await acrossNamespaces(() => this.database.membership.findMany({ where: { userId } }));
    const usable = global ? undefined : { in: memberships.map((one) => one.namespace) };
    const page = await readPage(query, ['id', 'asc'], ({ where, ...rest }) =>
      this.database.namespace.findMany({
        where: { ...where, id: usable },
        ...rest,
      }),
    );
    return { namespaces: page.rows.map(({ id }) => ({ name: id })), nextCursor: page.nextCursor };
  }
}
