import { hiddenCredential, maxValues } from '@matinee/steps';
import type { FastifyRequest } from 'fastify';
import { invalid } from '../errors.ts';
import { actAs } from '../identity.ts';
import { unpack, unpackAll } from '../workers/packed.ts';
import { workerTasks } from '../workers/tasks.ts';
import type * as tasks from './body.tasks.ts';
import { countValues, fewValues, parseJson } from './json.ts';
import { bodySchemas } from './route.ts';

const fewBytes = 2 * 2 ** 20;
const inWorker = workerTasks<typeof tasks>(new URL('body.tasks.ts', import.meta.url));

/** Bodies that a worker has validated already. */
export const validBodies = new WeakSet<object>();

/** Parses a body. A large one is parsed and validated in a worker, which loads `serviceModule`. */
export async function readJsonBody(
  { identity, routeOptions: { config } }: FastifyRequest,
  json: Buffer,
  serviceModule?: string,
): Promise<unknown> {
  const { name = '', rules } = config;
  const count = await countValues(json, identity ? (rules?.maxValues ?? maxValues) : fewValues);
  // Saving what a viewer has read would put the mask in place of the credential.
  if (rules?.permission === 'write' && json.includes(hiddenCredential))
    throw invalid(
      `The body has ${hiddenCredential} in place of a credential, because a viewer read it. Read it again as an editor, or fill in the value. Nothing was changed.`,
    );
  const isSmall = count <= fewValues && json.length <= fewBytes;
  if (isSmall || !identity || !serviceModule || !bodySchemas.has(name)) return parseJson(json);

  const { fields, lists } = await actAs(identity, () =>
    inWorker('validateBody', serviceModule, name, json),
  );
  const body = unpack(fields);
  for (const [field, parts] of lists) body[field] = (await unpackAll(parts)).flat();
  validBodies.add(body);
  return body;
}
