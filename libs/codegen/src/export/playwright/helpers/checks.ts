import type { Helper } from './helper.ts';

export const checkHelpers = {
  pageCheck: {
    code: `
/** Only Matinee makes page checks. One that can fail a test throws, so that it isn't taken to have passed. */
async function pageCheck(check: { type: string; failOn?: string; extras?: object; prompt?: string; timeoutMs?: number }) {
  const description = \`Playwright has no "\${check.type}" step. Run this test with Matinee\`;
  if (check.type === 'exercise' || check.failOn) throw new Error(\`\${description}, or delete the step\`);
  test.info().annotations.push({ type: 'not checked', description });
}`,
  },
} satisfies Record<string, Helper>;
