import { expect, test } from 'vitest';
import { audit } from './audit.ts';

test("Matinee's own measurements stand in when axe-core can't run, and the report says so", async () => {
  const scripts = {
    axe: { run: () => Promise.reject(new Error('no room')) },
    reader: {
      calm: async () => {},
      look: async () => ({ url: 'https://app.test/' }),
      frames: async () => [],
      basics: async () => [
        { rule: 'image-alt', severity: 'critical', message: 'No text', ref: 'a' },
      ],
      describe: async () => [{ preview: '<img>', selector: '#logo' }],
    },
  };
  const report = await audit(
    { place: { x: 0, y: 0, scale: 1 }, script: (name) => scripts[name] },
    1000,
  );
  expect(report).toMatchObject({
    axe: { skipped: "axe-core couldn't run: no room" },
    counts: { critical: 1 },
    findings: [{ rule: 'image-alt', element: { selector: '#logo' } }],
  });
});
