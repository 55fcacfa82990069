import type { Outline } from '@matinee/results';
import type { Reply } from '../driver/facets.ts';

const maxBytes = 500_000;
const maxFields = 80;
const maxDepth = 4;
const sampled = 3;
/** Any other key may be data, such as an id or an address. */
const fieldName = /^[a-z_$][a-z_$-]{0,39}\d{0,2}$/i;

function kindOf(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? 'empty list' : 'list';
  if (value === '') return 'empty text';
  if (typeof value === 'string') return 'text';
  return value === null || typeof value === 'boolean' ? String(value) : typeof value;
}

/** The fields of a JSON text and their kinds, without their values. */
export function outlineOf(json: string): Outline {
  const fields = new Map<string, string>();
  let queue: [path: string, value: unknown][];
  try {
    queue = [['', JSON.parse(json.replace(/^\uFEFF/, ''))]];
  } catch {
    return { fields: { '': 'broken JSON' }, isWhole: true };
  }
  for (let depth = 0; depth <= maxDepth; depth++) {
    for (const [path, value] of queue) {
      if (fields.size === maxFields) return { fields: Object.fromEntries(fields), isWhole: false };
      if (!fields.has(path) || fields.get(path) === 'null') fields.set(path, kindOf(value));
    }
    queue = queue.flatMap(([path, value]): typeof queue => {
      if (Array.isArray(value)) return value.slice(0, sampled).map((item) => [`${path}[]`, item]);
      if (typeof value !== 'object' || value === null) return [];
      return Object.entries(value)
        .filter(([key]) => fieldName.test(key))
        .map(([key, inner]) => [path ? `${path}.${key}` : key, inner]);
    });
  }
  return { fields: Object.fromEntries(fields), isWhole: true };
}

/** Gives nothing for a reply that isn't JSON, is large, or that the browser no longer has. */
export async function readOutline({ status, headers, body }: Reply): Promise<Outline | undefined> {
  const isJson = /^application\/([\w.-]+\+)?json\b/.test(headers['content-type'] ?? '');
  if (!isJson || status >= 300 || Number(headers['content-length']) > maxBytes) return undefined;
  const bytes = await body().catch(() => undefined);
  return bytes?.length && bytes.length <= maxBytes ? outlineOf(bytes.toString()) : undefined;
}
