import { z } from 'zod';

const entries = z.array(z.object({ name: z.string(), value: z.string() }));

/** A saved sign-in: Playwright's storage state, with `sessionStorage` added to each origin. */
export const storageStateSchema = z.object({
  cookies: z.array(
    z.looseObject({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z.string(),
      expires: z.number(),
      httpOnly: z.boolean(),
      secure: z.boolean(),
      sameSite: z.enum(['Strict', 'Lax', 'None']),
    }),
  ),
  origins: z.array(
    z.object({
      origin: z.string(),
      localStorage: entries,
      sessionStorage: entries.optional(),
      indexedDB: z.array(z.unknown()).optional(),
    }),
  ),
});

export type StorageState = z.infer<typeof storageStateSchema>;
