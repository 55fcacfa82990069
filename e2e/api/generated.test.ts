import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { lacks } from '@matinee/testing/programs';
import { expect, onTestFinished, test } from 'vitest';
import { startPlatform } from '../platform/support/platform.ts';
import { scratchFolder } from '../support/cli.ts';

const longForm = process.env.MATINEE_TEST_API_EXAMPLES;
const isCutOff = Object.values(networkInterfaces())
  .flat()
  .every(({ internal }) => internal);
// With no channel, model or runner, the server has no reason to contact an address from a request.
const leftOut = isCutOff
  ? []
  : ['createModelProfile', 'createChannel', 'updateChannel', 'testChannel', 'deliverAgain'];

/** Real things behind the ids in paths, so that requests get past "not found". */
async function realIds(api) {
  const steps = [{ type: 'wait', ms: 1 }];
  const { id: saved } = await api.post('/ui-tests', { name: 'A test', steps });
  const { id: plan } = await api.post('/plans', { name: 'A plan', tests: { ids: [saved] } });
  const markdown = await api.post('/markdown-tests', { path: 'a.md', text: 'Check the title' });
  return {
    'markdown-tests': markdown.id,
    'agent/conversations': (await api.post('/markdown-tests/run', {})).id,
    'ui-tests': saved,
    plans: plan,
    'plan-runs': (await api.post(`/plans/${plan}/run`, {})).taskId,
    'runner-tasks': (await api.post(`/ui-tests/${saved}/run`, {})).taskId,
    'ui-files': (await api.post('/ui-files?name=a.txt', Buffer.from('a'))).id,
  };
}

const settingsFor = (ids: Record<string, string>) =>
  [
    // No run ever ends here, so a reply that waits for one would only take time.
    '[parameters]\n"query.wait" = 0\n"query.namespace" = "default"',
    ...Object.entries(ids).map(
      ([kind, id]) =>
        `[[operations]]\ninclude-path-regex = '^/api/v1/${kind}/\\{id\\}'\nexclude-method = "DELETE"\nparameters = { "path.id" = "${id}" }`,
    ),
  ].join('\n\n');

test.skipIf(lacks('schemathesis'))(
  'generated requests get no server error, and no reply outside its schema',
  async () => {
    const platform = await startPlatform({ slots: 0 });
    onTestFinished(() => platform.dispose());
    const { api, url } = platform;
    using folder = scratchFolder({ 'schemathesis.toml': settingsFor(await realIds(api)) });
    const options = {
      header: `Authorization: Bearer ${api.token}`,
      checks: 'not_a_server_error,content_type_conformance,response_schema_conformance',
      phases: 'fuzzing',
      mode: longForm ? 'all' : 'positive',
      'max-examples': longForm ?? 3,
      seed: 1,
      'generation-database': 'none',
      'suppress-health-check': 'all',
      'max-redirects': 0,
      'request-timeout': 60,
      warnings: 'off',
    };
    const { error, output } = await new Promise<{ error: unknown; output: string }>((resolve) =>
      execFile(
        'schemathesis',
        [
          'run',
          `${url}/api/v1/openapi.json`,
          '--no-color',
          '--no-shrink',
          ...Object.entries(options).map(([name, value]) => `--${name}=${value}`),
          // It could find its own token in a list, and revoke it.
          ...['revokeToken', ...leftOut].map((name) => `--exclude-operation-id=${name}`),
        ],
        { cwd: folder.path, maxBuffer: 2 ** 28, env: { ...process.env, NO_PROXY: '*' } },
        (failure, stdout, stderr) => resolve({ error: failure, output: stdout + stderr }),
      ),
    );
    const faults = readFileSync(join(platform.data, 'logs/services.log'), 'utf8')
      .split('\n')
      .filter((line) => line.includes('A request failed'))
      .map((line) => JSON.parse(line).err.stack.slice(0, 1500));
    if (error || longForm) console.log(output);
    expect([...new Set(faults)]).toEqual([]);
    expect(error).toBeNull();
    expect(Number(/Tested: (\d+)/.exec(output)[1])).toBeGreaterThan(150);
    expect((await api.call('GET', '/ui-tests')).status).toBe(200);
  },
  longForm ? 3_600_000 : 300_000,
);
