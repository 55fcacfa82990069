import { expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

test('the absence of a target that a variable leaves empty proves nothing', async () => {
  using site = await serveSite({ '/': '<p>Out of stock</p>' });
  const steps = [
    { type: 'goto', url: site.url },
    { type: 'assertHidden', target: { text: '{{warning}}' } },
  ];
  using folder = scratchFolder({ 'a.test.yaml': { name: 'Empty', vars: { warning: '' }, steps } });
  const { named } = await runIn(folder, ['.', '--no-video']);
  expect(named('Empty')).toMatchObject({
    status: 'broken',
    error: expect.stringContaining("The target's {{warning}} is empty"),
  });
});
