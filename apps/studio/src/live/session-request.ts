import type { Schemas } from '@matinee/api-client';
import { expandAll, namesUsedBy, type Test } from '@matinee/steps';
import { queryClient } from '../shared/api.ts';
import { environmentsQuery } from '../shared/lists.ts';

/** What a browser can only be given when it opens. The rest goes with each replay, as it is then. */
export async function sessionRequestFor(
  test: Test,
  environment: string | undefined,
): Promise<Schemas['SessionRequest']> {
  const chosen =
    environment === undefined
      ? undefined
      : (await queryClient.fetchQuery(environmentsQuery)).find(({ name }) => name === environment);
  const { viewport, emulation, http, networkRules, storageStateId, rows } = test;
  const settings = { baseUrl: chosen?.baseUrl ?? test.baseUrl, http, networkRules };
  // A session's variables outrank all others, so it gets only those that its settings use.
  const used = namesUsedBy((lookup) => expandAll(settings, lookup));
  const vars = { ...test.vars, ...chosen?.vars, ...(Array.isArray(rows) && rows[0]) };
  const envVars = Object.fromEntries(Object.entries(vars).filter(([name]) => used.includes(name)));
  const { platform, app: existingAppId, apk, keepAppData } = test;
  const own =
    platform === 'android'
      ? { platform, existingAppId, apk, keepAppData }
      : { viewport, emulation, storageStateId };
  return { ...settings, ...own, record: false, environment, envVars };
}
