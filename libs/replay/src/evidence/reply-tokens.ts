import { tokensIn } from '@matinee/guard';
import type { Reply } from '../driver/facets.ts';

const maxBytes = 100_000;

/** The credentials in a short JSON reply, which a page may go on to log or put in an address. */
export async function tokensInReply({ headers, body }: Reply): Promise<string[]> {
  if (!headers['content-type']?.includes('json') || Number(headers['content-length']) > maxBytes)
    return [];
  const bytes = await body().catch(() => undefined);
  return bytes && bytes.length <= maxBytes ? tokensIn(String(bytes)) : [];
}
