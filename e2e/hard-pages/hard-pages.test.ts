import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Result, StepResult } from '@matinee/results';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cases } from './cases.ts';
import { matineeRun } from './run.ts';
import { serveCases } from './server.ts';

const chosen = cases.filter(({ name }) => new RegExp(process.env.HARD_PAGES ?? '').test(name));
const folder = mkdtempSync(join(tmpdir(), 'hard-pages-'));
const server = await serveCases(folder);
let results: Result[];

beforeAll(async () => {
  for (const { name, write } of chosen) write(join(folder, name), server.url);
  const files = chosen.map(({ name }) => join(folder, name, 'case.test.yaml'));
  // Most of a case's time is spent waiting, so more of them than cores can run at once.
  results = await matineeRun(
    [
      ...files,
      '--base-url',
      server.url,
      '--workers',
      '4',
      '--secret-origin',
      `BOUND=${server.url}`,
    ],
    {
      MATINEE_SECRET_BOUND: 'open-sesame-42',
      MATINEE_SECRET_OTP: 'JBSW Y3DP EHPK 3PXP',
    },
  );
}, 900_000);

afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true, force: true });
});

const notesOf = (steps: StepResult[] = []): string[] =>
  steps.flatMap((step) => [...(step.notes ?? []), ...notesOf(step.steps)]);

test.for(chosen)('$name', ({ name, expected }) => {
  const [result, ...others] = results.filter((each) => each.name === name);
  const {
    status,
    error,
    resultData: { extras },
  } = result!;
  const failedStep = extras.steps.findIndex((step) => step.status === 'failed');

  expect(others).toEqual([]);
  // With the wrong verdict, the run's error is what explains it.
  const outcome = status === expected.verdict ? status : `${status}: ${error}`;
  expect({
    status: outcome,
    failedStep,
    effects: server.effects(name),
    notes: notesOf(extras.steps),
  }).toMatchObject({
    status: expected.verdict,
    effects: expected.effects ?? [],
    ...('failedStep' in expected && { failedStep: expected.failedStep }),
    ...(expected.notes && { notes: expected.notes }),
  });
  for (const part of [expected.error ?? []].flat()) expect(error).toContain(part);
  const warnings = (extras.warnings ?? []).map(({ kind }) => kind).toSorted();
  expect(warnings).toEqual(expected.warnings ?? warnings);
  expect(extras).toMatchObject(expected.extras ?? {});
});
