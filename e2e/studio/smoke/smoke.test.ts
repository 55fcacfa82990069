import { expect, onTestFinished, test } from 'vitest';
import { adminToken, startPlatform } from '../../platform/support/platform.ts';
import { runIn, scratchFolder } from '../../support/cli.ts';

test('Matinee tests its own studio', { timeout: 240_000 }, async () => {
  const platform = await startPlatform({ slots: 1 });
  onTestFinished(() => platform.dispose());
  using folder = scratchFolder();
  // One at a time, as the demo is offered only while there are no tests.
  const { code, output, results } = await runIn(
    folder,
    [import.meta.dirname, '--workers', '1', '--base-url', platform.url, '--no-video'],
    { MATINEE_SECRET_TOKEN: adminToken },
  );
  expect({ code, output }).toEqual({ code: 0, output });
  expect(results.map(({ status }) => status)).toEqual(['passed', 'passed']);
  const { tests } = await platform.api.get('/ui-tests');
  expect(tests.map(({ name, version }) => [name, version])).toEqual([
    ['Demo: book two tickets', 1],
    ['Made by a smoke test', 2],
  ]);
});
