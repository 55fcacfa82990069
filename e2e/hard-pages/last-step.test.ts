import { serveSite } from '@matinee/testing/site';
import { expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';

const click = { type: 'click', target: 'Delete' };
const endings = {
  loop: [{ type: 'repeat', times: 1, steps: [click] }],
  'sub-flow': [{ type: 'use', test: 'ends-disabled.yaml' }],
  skipped: [
    { type: 'assertScript', script: 'false', name: 'never', allowFail: true, timeoutMs: 1 },
    click,
    { type: 'assertVisible', target: 'Delete', onlyIf: 'never' },
  ],
};

test('a dialog that the last action raises late fails the run, however the test ends', async () => {
  using site = await serveSite({
    '/': `<button onclick="setTimeout(() => confirm('Really?'), 250)">Delete</button>`,
  });
  using folder = scratchFolder({
    'ends-disabled.yaml': { name: 'Delete', steps: [click, { type: 'reload', disabled: true }] },
    ...Object.fromEntries(
      Object.entries(endings).map(([name, steps]) => [
        `${name}.test.yaml`,
        { name, steps: [{ type: 'goto', url: site.url }, ...steps] },
      ]),
    ),
  });
  const { named } = await runIn(folder, ['.', '--no-video']);
  for (const name of Object.keys(endings))
    expect.soft(named(name), name).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('The page raised the confirm "Really?"'),
    });
});
