import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveSite } from '@matinee/testing/site';
import { describe, expect, test } from 'vitest';
import { checkout, runIn, scratchFolder } from '../support/cli.ts';

const cases = process.env.MATINEE_TEST_ACT_CASES ?? join(checkout, '../shared/data/act');

/** The findings that stand for each ACT rule. */
const rules = {
  afw4f7: /^(axe:color-)?contrast$/,
  '23a2a8': /^axe:(image-alt|role-img-alt)$/,
  '97a4e1': /^axe:(button-name|input-button-name|aria-command-name)$/,
  e086e5: /^axe:(label|select-name|aria-input-field-name|aria-toggle-field-name)$/,
  b5c3f8: /^axe:html-has-lang$/,
  bf051a: /^axe:html-lang-valid$/,
};

describe.skipIf(!existsSync(cases))("The W3C's ACT cases (needs ../shared/data/act)", () => {
  test('an audit judges at least 84 of the 86 as they are labelled', async () => {
    const index = JSON.parse(readFileSync(join(cases, 'index.json'), 'utf8'));
    using site = await serveSite(
      Object.fromEntries(
        index.map(({ file }) => [`/${file}`, readFileSync(join(cases, file), 'utf8')]),
      ),
    );
    const steps = index.flatMap(({ file }) => [
      { type: 'goto', url: `/${file}` },
      { type: 'audit' },
    ]);
    using folder = scratchFolder({ 'act.test.json': { name: 'ACT', baseUrl: site.url, steps } });
    const [result] = (await runIn(folder, ['.', '--no-video'])).results;
    expect(result.error).toBeUndefined();

    const wrong = index.filter(({ rule, expected }, at) => {
      const { findings } = result.resultData.extras.steps[at * 2 + 1].audit;
      return findings.some((finding) => rules[rule].test(finding.rule)) !== (expected === 'failed');
    });
    console.log(
      `Right on ${index.length - wrong.length} of ${index.length}`,
      wrong.map(({ file }) => file),
    );
    expect(index).toHaveLength(86);
    expect(wrong.length).toBeLessThanOrEqual(2);
  }, 180_000);
});
