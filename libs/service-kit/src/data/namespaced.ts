import { currentIdentity, isAcrossNamespaces } from '../identity.ts';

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
 * Makes a Prisma client read and write only the current namespace's rows, so that no handler
 * has to remember to. A query with no namespace throws. Raw SQL has to apply it by itself.
 */
export function namespaced<Client extends { $extends: unknown }>(
  client: Client,
  globalModels: string[] = [],
): Client {
  const $allOperations = (call: Query): Promise<unknown> =>
    call.query(
      globalModels.includes(call.model) || isAcrossNamespaces()
        ? call.args
        : confine(call, currentIdentity().namespace),
    );
  return (client as { $extends: (extension: object) => Client }).$extends({
    query: { $allModels: { $allOperations } },
  });
}
