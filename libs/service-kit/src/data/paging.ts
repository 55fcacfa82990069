import { z } from 'zod';
import { invalid } from '../errors.ts';
import { chunksOf } from '../yielding.ts';

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(100),
  cursor: z.string().max(4000).optional().describe("The previous page's `nextCursor`."),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export const nextCursor = z.string().nullable().describe('Gives the next page. Null on the last.');

type Direction = 'asc' | 'desc';

interface PageArguments {
  where: { AND: object[] };
  orderBy: Record<string, Direction>[];
  take: number;
}

const cursorSchema = z.tuple([z.string(), z.string(), z.string()]);

function after(cursor: string, field: string, direction: Direction): object {
  const beyond = direction === 'asc' ? 'gt' : 'lt';
  try {
    const [cursorField, value, id] = cursorSchema.parse(
      JSON.parse(Buffer.from(cursor, 'base64url').toString()),
    );
    z.literal(field).parse(cursorField);
    if (field === 'id') return { id: { [beyond]: id } };
    return { OR: [{ [field]: { [beyond]: value } }, { [field]: value, id: { [beyond]: id } }] };
  } catch {
    throw invalid('cursor: is not one that this list gave');
  }
}

/** One page, in the order of a field and then the id. Rows that come or go don't shift later pages. */
export async function readPage<Row extends { id: string }>(
  { limit, cursor }: PageQuery,
  [field, direction]: [field: string, direction: Direction],
  find: (page: PageArguments) => Promise<Row[]>,
): Promise<{ rows: Row[]; nextCursor: string | null }> {
  const found = await find({
    where: { AND: cursor === undefined ? [] : [after(cursor, field, direction)] },
    orderBy: [...new Set([field, 'id'])].map((name) => ({ [name]: direction })),
    take: limit + 1,
  });
  const last = found.length > limit ? found[limit - 1] : undefined;
  const position = last && JSON.stringify([field, Reflect.get(last, field), last.id]);
  return {
    rows: found.slice(0, limit),
    nextCursor: position ? Buffer.from(position).toString('base64url') : null,
  };
}

const maxPageBytes = 4 * 2 ** 20;

/** As `readPage`, for rows that stand for large documents: the page ends early once it is large. */
export async function readSizedPage<Row extends { id: string }>(
  query: PageQuery,
  order: [field: string, direction: Direction],
  find: (page: PageArguments) => Promise<Row[]>,
  sizesOf: (rows: Row[]) => Promise<Map<string, number>>,
): Promise<{ rows: Row[]; nextCursor: string | null }> {
  const page = await readPage(query, order, find);
  const sizes = await sizesOf(page.rows);
  const [{ length: limit } = []] = chunksOf(
    page.rows,
    maxPageBytes,
    ({ id }) => sizes.get(id) ?? 0,
  );
  if (limit === page.rows.length) return page;
  return readPage({ ...query, limit }, order, () => Promise.resolve(page.rows));
}

/** A filter for text that contains a user's words, in which `%` and `_` are plain characters. */
export function containing(
  words: string | undefined,
): { contains: string; mode: 'insensitive' } | undefined {
  return words
    ? { contains: words.replaceAll(/[\\%_]/g, String.raw`\$&`), mode: 'insensitive' }
    : undefined;
}
