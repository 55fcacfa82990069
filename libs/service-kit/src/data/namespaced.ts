import { Injectable } from '@nestjs/common';
import { currentIdentity, isAcrossNamespaces } from '../identity.ts';
import { Postgres } from './postgres.ts';

interface Query {
  model: string;
  operation: string;
  args: { where?: object; data?: object | object[]; create?: object };
  query: (args: object) => Promise<unknown>;
}

function confine({ operation, args }: Query, namespace: string): object {
  if (operation.startsWith('create')) {
    const own = (row: object | undefined): object => ({ ...row, namespace });
    return { ...args, data: Array.isArray(args.data) ? args.data.map(own) : own(args.data) };
  }
  return {
    ...args,
    where: { ...args.where, namespace },
    ...(args.create && { create: { ...args.create, namespace } }),
  };
}

/**
 * A provider of a Prisma client that reads and writes only the current namespace's rows, so that no
 * handler has to remember to. A query with no namespace throws. Raw SQL has to apply it by itself.
 */
export function namespacedClient<Client extends { $extends: unknown }>(
  PrismaClient: new (options: Postgres['forPrisma']) => { $extends: unknown },
  globalModels: string[] = [],
): new (postgres: Postgres) => Client {
  const $allOperations = (call: Query): Promise<unknown> =>
    call.query(
      globalModels.includes(call.model) || isAcrossNamespaces()
        ? call.args
        : confine(call, currentIdentity().namespace),
    );

  @Injectable()
  class NamespacedClient extends PrismaClient {
    constructor(postgres: Postgres) {
      super(postgres.forPrisma);
      return (this.$extends as (extension: object) => this)({
        query: { $allModels: { $allOperations } },
      });
    }
  }
  return NamespacedClient as new (postgres: Postgres) => Client;
}
