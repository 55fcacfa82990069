import { randomBytes } from 'node:crypto';
import { traceParentOf } from '@matinee/service-kit';
import {
  checkVariables,
  InvalidInput,
  type Script,
  secretsUsedBy,
  signInsUsedBy,
} from '@matinee/steps';
import { v7 as newId } from 'uuid';
import type { Part, Prisma } from '../generated/client.ts';
import { revisionOf, seriesOf, testKeyOf } from '../history/series.ts';
import type { Quarantines } from '../quarantine/quarantines.ts';
import { type Needs } from '../tries/grid-orders.ts';
import { enginesFor, type RunSettings, scriptForRun } from './request.ts';

/** A test as it is at this moment, with the data rows to run it for, by their number. */
export interface PinnedTest {
  script: Script;
  versions: Record<string, number>;
  uiTestId?: string;
  file?: string;
  rows: { number?: number; vars?: Record<string, string> }[];
  /** It stands for the Markdown tests at `file`, and its script only holds their settings. */
  isMarkdown?: boolean;
  inPlan?: PlaceInPlan;
}

/** Where a test stands in a plan. Its script already has this environment, and this viewport or device. */
interface PlaceInPlan {
  part: Part;
  environment?: string;
  viewport?: string;
  device?: string;
  engines: string[];
  held: boolean;
  sharesSignIn: boolean;
}

function checked(script: Script): Script {
  try {
    checkVariables(script);
    return script;
  } catch (error) {
    if (error instanceof InvalidInput) error.message = `"${script.test.name}": ${error.message}`;
    throw error;
  }
}

interface Batch {
  batchId: string;
  settings: RunSettings;
  labels: Record<string, string>;
  quarantines: Awaited<ReturnType<Quarantines['inForce']>>;
}

interface BatchRows {
  scripts: Prisma.ScriptCreateManyInput[];
  runs: Prisma.RunCreateManyInput[];
  tries: (Prisma.TryCreateManyInput & { gridOrder: 'submit' | null })[];
  /** The secrets and sign-ins that its runs use, which must all exist. */
  secrets: Set<string>;
  signIns: Set<string>;
}

/** A run, with its first try, for each test, data row, engine and repeat. */
export function rowsOfBatch(
  tests: PinnedTest[],
  { batchId, settings, labels, quarantines }: Batch,
): BatchRows {
  const { branch, commit, retries, repeat = 1 } = settings;
  const scripts: BatchRows['scripts'] = [];
  const runs: BatchRows['runs'] = [];
  const tries: BatchRows['tries'] = [];
  const secrets = new Set<string>();
  const signIns = new Set<string>();

  for (const test of tests) {
    const { script: stored, versions, uiTestId, file, rows, inPlan } = test;
    const { part, viewport, held, environment = settings.environment } = inPlan ?? {};
    const engines = enginesFor(stored.test, settings, inPlan?.engines);
    // No quarantine excuses a setup, or a plan could pass with none of its tests run.
    const isExcusable = part === undefined || part === 'test';
    const [testKey, revision] = [testKeyOf(test), revisionOf(stored)];
    const scriptId = newId();
    scripts.push({ id: scriptId, batchId, document: JSON.stringify(stored), versions });
    for (const { number: row, vars } of rows) {
      const script = checked(scriptForRun(stored, vars, settings));
      const used = { secrets: secretsUsedBy(script), signIns: signInsUsedBy(script) };
      for (const name of used.secrets) secrets.add(name);
      for (const id of used.signIns) signIns.add(id);
      const { name, lock, http } = script.test;
      const needsSecrets =
        inPlan?.sharesSignIn === true ||
        Boolean(settings.snapshotId ?? settings.capturesSnapshot) ||
        used.secrets.length + used.signIns.length > 0 ||
        Boolean(http?.credentials ?? http?.clientCert ?? http?.headers);

      for (const engine of Array.from({ length: repeat }, () => engines).flat()) {
        const id = newId();
        const seed = settings.seed ?? randomBytes(4).toString('hex');
        const version = uiTestId === undefined ? undefined : versions[uiTestId];
        runs.push({
          id,
          batchId,
          scriptId,
          uiTestId,
          testKey,
          file,
          series: seriesOf(script, {
            revision,
            engine,
            environment,
            branch,
            row,
            settings,
          }),
          quarantine: isExcusable ? quarantines.get(testKey) : undefined,
          part,
          viewport,
          device: inPlan ? inPlan.device : script.test.emulation?.device,
          held,
          version,
          name,
          engine,
          row,
          rowVars: vars && JSON.stringify(vars),
          seed,
          retries,
          environment,
          branch,
          commit,
        });
        tries.push({
          id: newId(),
          runId: id,
          number: 1,
          gridOrder: held ? null : 'submit',
          needs: JSON.stringify({
            engine,
            labels,
            needsSecrets,
            lock,
            markdown: test.isMarkdown ? file : undefined,
            traceParent: traceParentOf(),
          } satisfies Needs),
        });
      }
    }
  }
  return { scripts, runs, tries, secrets, signIns };
}
