// The heals of the last run wait in its output folder for `matinee heal`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fingerprintSchema, slotId, targetId, whyNotWritable } from '@matinee/heal';
import { healsIn, type ReportedResult, whyInconsistent } from '@matinee/results';
import { targetSchema, validate } from '@matinee/steps';
import { z } from 'zod';
import { isFile, readAs } from '../run/load/files.ts';
import type { Suite } from '../run/suite.ts';
import { sourceOf } from './suite-fingerprints.ts';

const pendingSchema = fingerprintSchema.pick({ step: true, field: true, target: true }).extend({
  /** It keeps its number when others are settled. */
  number: z.int(),
  file: z.string(),
  test: z.string(),
  to: targetSchema,
  description: z.string(),
  /** Why it can be rejected, and not accepted. */
  withheld: z.string().optional(),
});
export type Pending = z.infer<typeof pendingSchema>;

const fileIn = (output: string): string => join(output, 'heals.json');

export function pendingIn({ runs }: Suite, results: ReportedResult[]): Pending[] {
  const heals = runs.flatMap((run, index) => {
    const result = results[index];
    return (result ? healsIn(result) : []).map(({ change, heal }) => {
      const { file, test } = sourceOf(run, change.source);
      const where = { file: resolve(file), test: test?.name ?? '' };
      const { description } = heal.after;
      return { ...change, ...where, source: JSON.stringify(where), description, result };
    });
  });
  const passed = heals.filter(({ result }) => result?.status === 'passed');
  const idOf = (heal: (typeof heals)[number]): string =>
    `${heal.source}${slotId(heal)}${targetId(heal.to)}`;
  const proven = new Set(passed.map(idOf));
  return [...new Map(heals.map((heal) => [idOf(heal), heal]))].map(([id, heal], index) =>
    pendingSchema.parse({
      ...heal,
      number: index + 1,
      withheld: proven.has(id)
        ? (whyNotWritable(heal) ?? whyInconsistent(heal, passed))
        : "The run didn't pass, so nothing shows that the heal was right",
    }),
  );
}

export function readPending(output: string): Pending[] {
  const file = fileIn(output);
  return isFile(file)
    ? readAs(file, (text) => validate(z.array(pendingSchema), JSON.parse(text)))
    : [];
}

export function writePending(output: string, heals: Pending[]): void {
  if (heals.length === 0) return isFile(fileIn(output)) ? rmSync(fileIn(output)) : undefined;
  mkdirSync(output, { recursive: true });
  writeFileSync(fileIn(output), `${JSON.stringify(heals, null, 2)}\n`);
}
