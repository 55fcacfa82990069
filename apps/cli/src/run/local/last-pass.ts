import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { diagnose, type Examined, examinedCodec, factsOf } from '@matinee/diagnosis';
import { artifactNames, type Diagnosis, recordsCodec, type Result } from '@matinee/results';
import { describeEmulation, type JsonCodec } from '@matinee/steps';
import type { PlannedRun } from '../suite.ts';
import { folderName } from './run-files.ts';

const nothing = { entries: [], dropped: 0 };

/** What is kept here only makes a diagnosis better, so a file that can't be read is no error. */
function readJson<Value>(codec: JsonCodec<Value>, path: string): Promise<Value | undefined> {
  return readFile(path, 'utf8')
    .then((text) => codec.decode(text))
    .catch(() => undefined);
}

async function examine({ script }: PlannedRun, result: Result): Promise<Examined> {
  const stored = result.artifacts.find(({ name }) => name === artifactNames.records);
  return {
    result,
    records: stored
      ? await readJson(recordsCodec, stored.url)
      : { console: nothing, network: nothing },
    finishedAt: new Date().toISOString(),
    ...factsOf(script),
    settings: {
      'base URL': script.test.baseUrl,
      viewport: script.test.viewport,
      emulation: describeEmulation(script.test.emulation),
    },
  };
}

/** Keeps a pass in the output folder, and explains a failure by comparing it with that. */
export async function compareWithLastPass(
  run: PlannedRun,
  result: Result,
  output: string,
): Promise<Diagnosis | undefined> {
  if (result.status === 'cancelled') return undefined;
  const path = join(output, '.last-pass', `${folderName({ ...run, round: undefined })}.json`);
  const examined = await examine(run, result);
  if (result.status !== 'passed') return diagnose(examined, await readJson(examinedCodec, path));
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, JSON.stringify(examined)))
    .catch(() => undefined);
  return undefined;
}
