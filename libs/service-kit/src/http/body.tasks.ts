import { validateJson } from '@matinee/steps';
import { pack, type Packed } from '../workers/packed.ts';
import { chunksOf } from '../yielding.ts';
import { parseJson } from './json.ts';
import { bodySchemas } from './route.ts';

const partBytes = 2 ** 18;

/** A valid body. Each of its lists is apart and in parts, to be unpacked a little at a time. */
export interface PackedBody {
  fields: Packed<Record<string, unknown>>;
  lists: [field: string, parts: Packed<unknown[]>[]][];
}

export async function validateBody(
  serviceModule: string,
  route: string,
  json: Buffer,
): Promise<PackedBody> {
  // Loading a service defines its routes.
  await import(serviceModule);
  const schema = bodySchemas.get(route);
  if (!schema) throw new Error(`The route ${route} has no body`);
  const body = validateJson(schema, parseJson(json));
  const lists: PackedBody['lists'] = [];
  for (const [field, list] of Object.entries(body)) {
    if (!Array.isArray(list)) continue;
    const parts = chunksOf<unknown>(list, partBytes, (item) => JSON.stringify(item).length);
    lists.push([field, Array.from(parts, pack)]);
    body[field] = [];
  }
  return { fields: pack(body), lists };
}
