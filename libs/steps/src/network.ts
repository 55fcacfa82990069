import { z } from 'zod';
import { address, headers, httpStatus, milliseconds, origin, text, urlPattern } from './fields.ts';

const rule = { urlPattern, method: z.string().min(1).max(20).optional() };

export const networkRuleSchema = z
  .discriminatedUnion('action', [
    z.strictObject({ ...rule, action: z.literal('mock'), redirectUrl: address }),
    z.strictObject({ ...rule, action: z.literal('block') }),
    z.strictObject({ ...rule, action: z.literal('delay'), delayMs: milliseconds }),
    z.strictObject({
      ...rule,
      action: z.literal('stub'),
      status: httpStatus.optional(),
      headers: headers.optional(),
      body: text.optional(),
    }),
  ])
  .meta({ id: 'NetworkRule' });
export type NetworkRule = z.infer<typeof networkRuleSchema>;

export const networkRulesSchema = z.array(networkRuleSchema).max(200);

export const httpSettingsSchema = z
  .strictObject({
    credentials: z
      .strictObject({ username: text, password: text })
      .optional()
      .describe('For basic authentication.'),
    headers: headers.optional(),
    origins: z
      .array(origin)
      .max(100)
      .optional()
      .describe("Where credentials and headers may go. By default, the base URL's origin."),
    ignoreTlsErrors: z.boolean().optional(),
    ca: text.optional().describe('A certificate to trust, as PEM text.'),
    clientCert: z
      .strictObject({ cert: text, key: text, passphrase: text.optional() })
      .optional()
      .describe('A certificate and its key, as PEM text.'),
    proxy: z
      .union([
        address,
        z.strictObject({
          server: address,
          bypass: text.optional(),
          username: text.optional(),
          password: text.optional(),
        }),
      ])
      .optional(),
  })
  .meta({ id: 'HttpSettings' });
export type HttpSettings = z.infer<typeof httpSettingsSchema>;

/** The content type of a stub that names none. */
export function stubContentType(body = ''): string {
  if (parsedJson(body) !== undefined) return 'application/json';
  return `text/${body.trimStart().startsWith('<') ? 'html' : 'plain'}; charset=utf-8`;
}

/** Undefined for a text that is not JSON. */
export function parsedJson(json = ''): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
