import { endpointOf } from '@matinee/guard';
import { parsedJson } from '@matinee/steps';
import { z } from 'zod';
import { causeOf } from '../../base/errors.ts';
import { askStatus, type Capabilities, WebDriverClient } from './client.ts';
import type { Host } from './host.ts';

const startMs = 110_000;

const settingsSchema = z.object({
  WEBDRIVER_URL: z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' }),
  WEBDRIVER_CAPABILITIES: z
    .string()
    .transform(parsedJson)
    .pipe(z.record(z.string(), z.unknown(), 'must be a JSON object'))
    .default({}),
  WEBDRIVER_PROXY: z.enum(['on', 'off'], 'must be on or off').optional(),
});

/** The WebDriver server that the environment names, once it has answered. */
export async function remoteHost(hasProxy: boolean): Promise<Host> {
  const { data, error } = settingsSchema.safeParse(process.env);
  if (!data) throw new Error(`${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}`);
  const { WEBDRIVER_CAPABILITIES: own } = data;
  const server = data.WEBDRIVER_URL.replace(/\/+$/, '');
  const { origin } = new URL(server);
  // The address may hold a password, so only its origin is named.
  const refuse =
    (what: string) =>
    (cause: unknown): never => {
      throw new Error(`The WebDriver at ${origin} ${what}: ${causeOf(cause)}`, { cause });
    };
  await askStatus(server).catch(refuse("doesn't answer"));
  return {
    hasProxy,
    remote: endpointOf(new URL(server)),
    async start(needed: Capabilities) {
      const client = await WebDriverClient.open(
        server,
        { ...own, ...needed },
        AbortSignal.timeout(startMs),
      ).catch(refuse('gave no browser'));
      return { client, close: () => client.end() };
    },
  };
}
