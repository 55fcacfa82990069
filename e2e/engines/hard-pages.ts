import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Result } from '@matinee/results';
import { expect } from 'vitest';
import { cases } from '../hard-pages/cases.ts';
import { matineeRun } from '../hard-pages/run.ts';
import { serveCases } from '../hard-pages/server.ts';
import { scratchFolder } from '../support/cli.ts';

/** `npm run test:engines` runs every case, and `HARD_PAGES` picks some by a pattern. */
export function chosenCases(shortForm: string[]): string[] {
  const { HARD_PAGES, MATINEE_TEST_ENGINES } = process.env;
  if (!HARD_PAGES && !MATINEE_TEST_ENGINES) return shortForm;
  return cases.map(({ name }) => name).filter((name) => new RegExp(HARD_PAGES ?? '').test(name));
}

export interface Judged {
  /** `right`, `refused: CAPABILITY`, or what went wrong. */
  outcome: string;
  result: Result;
}

/** Runs hard pages on one engine with the built command. */
export async function runHardPages(engine: string, names: string[], env = {}, workers = 3) {
  using folder = scratchFolder();
  const server = await serveCases(folder.path);
  const chosen = cases.filter(({ name }) => names.includes(name));
  try {
    for (const { name, write } of chosen) write(join(folder.path, name), server.url);
    const results = await matineeRun(
      [
        ...chosen.map(({ name }) => join(folder.path, name, 'case.test.yaml')),
        '--engine',
        engine,
        '--base-url',
        server.url,
        '--workers',
        String(workers),
        '--secret-origin',
        `BOUND=${server.url}`,
      ],
      { MATINEE_SECRET_BOUND: 'open-sesame-42', MATINEE_SECRET_OTP: 'JBSW Y3DP EHPK 3PXP', ...env },
    );
    const judged = chosen.map(({ name, expected }): [string, Judged] => {
      const result = results.find((each) => each.name === name)!;
      const { status, error = '' } = result;
      const failedStep = result.resultData.extras.steps.findIndex(
        (step) => step.status === 'failed',
      );
      const effects = server.effects(name);
      const isRight =
        status === expected.verdict &&
        failedStep === (expected.failedStep ?? failedStep) &&
        isDeepStrictEqual(effects, expected.effects ?? []);
      // After a failure, it is an `after` step that is refused.
      const refusal = status === 'broken' ? error : result.resultData.extras.after?.[0]?.error;
      const lacking = status !== 'passed' && /the capability "(.+?)"/.exec(refusal ?? '')?.[1];
      const wrong = `${status === 'passed' ? 'FALSE PASS' : `${status} at step ${failedStep}: ${error}`}, with ${JSON.stringify(effects)} for ${JSON.stringify(expected.effects ?? [])}`;
      return [
        name,
        { result, outcome: isRight ? 'right' : lacking ? `refused: ${lacking}` : wrong },
      ];
    });
    return new Map(judged);
  } finally {
    server.close();
  }
}

/** Expects every case to be right or refused by name, and gives the refusals. */
export async function expectRightOrRefused(engine: string, names: string[], env = {}, workers = 3) {
  const judged = await runHardPages(engine, names, env, workers);
  const others = [...judged].flatMap(([name, { outcome }]) =>
    outcome === 'right' ? [] : [[name, outcome] as const],
  );
  console.log(`${engine}: ${judged.size - others.length} of ${judged.size} right`, others);
  expect(others.filter(([, outcome]) => !outcome.startsWith('refused: '))).toEqual([]);
  return Object.fromEntries(others);
}
