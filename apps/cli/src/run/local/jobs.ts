import { randomBytes } from 'node:crypto';
import { BadInput } from '@matinee/basics';
import type { Job, Secret } from '@matinee/replay';
import {
  origin,
  secretsUsedBy,
  signInsUsedBy,
  type StorageState,
  suggestName,
} from '@matinee/steps';
import { beside, readStorageState } from '../load/files.ts';
import type { RunOptions } from '../options.ts';
import type { PlannedRun, Suite } from '../suite.ts';
import { visualSettingsOf } from '../visual.ts';

const secretPrefix = 'MATINEE_SECRET_';
const firstSignIn = '--storage-state';

/** A binding with a slip in it would leave its secret unbound, so each is checked. */
export function checkSecretOrigins({ secretOrigin = [] }: RunOptions): void {
  const known = Object.keys(process.env)
    .filter((name) => name.startsWith(secretPrefix))
    .map((name) => name.slice(secretPrefix.length));
  for (const [name, value] of secretOrigin) {
    if (!known.includes(name))
      throw new BadInput(
        `--secret-origin: ${secretPrefix}${name} is not set${suggestName(name, known)}`,
      );
    const problem = origin.safeParse(value).error?.issues[0]?.message;
    if (problem) throw new BadInput(`--secret-origin: ${problem}`);
  }
}

function readSecret(name: string, file: string, { secretOrigin = [] }: RunOptions): Secret {
  const value = process.env[secretPrefix + name];
  // CI systems give an empty value for a secret that they withhold.
  if (!value)
    throw new BadInput(`${file}: set ${secretPrefix}${name} to give it the secret ${name}`);
  const origins = secretOrigin.filter(([bound]) => bound === name).map(([, allowed]) => allowed);
  return origins.length > 0 ? { value, origins } : { value };
}

export function jobFor(
  { file, script, fingerprints, engine, part }: PlannedRun,
  { storageState, runs }: Suite,
  options: RunOptions,
): Job {
  const signIns = signInsUsedBy(script).map(
    (id) => [id, readStorageState(beside(file, id))] as const,
  );
  // Encoding is most of what a video costs, and a suite's passes are seldom watched.
  const isAlone = runs.filter((run) => run.part !== 'setup').length === 1;
  const exceptCleanPass = options.video === undefined && !isAlone;
  return {
    ...script,
    engine,
    batch: 'this command',
    seed: options.seed ?? randomBytes(4).toString('hex'),
    secrets: Object.fromEntries(
      secretsUsedBy(script).map((name) => [name, readSecret(name, file, options)]),
    ),
    storageStates: {
      ...Object.fromEntries(signIns),
      ...(storageState && { [firstSignIn]: storageState }),
    },
    storageStateId: storageState ? firstSignIn : script.test.storageStateId,
    keepSignIn: part === 'setup',
    traffic:
      script.test.platform === 'android'
        ? { capture: options.captureTraffic, decrypt: options.decryptHttps }
        : undefined,
    fingerprints,
    healing: { heal: options.heal, take: !options.frozenFingerprints },
    evidence: { video: options.video ?? true, exceptCleanPass, trace: options.trace ?? false },
    visual: visualSettingsOf(options),
    failOnWarnings: options.failOnWarnings,
  };
}

/** As in a plan, a test keeps a sign-in of its own. */
export function signedIn(job: Job, state?: StorageState): Job {
  if (!state || job.storageStateId !== undefined || job.engine === 'android') return job;
  return {
    ...job,
    storageStates: { ...job.storageStates, [firstSignIn]: state },
    storageStateId: firstSignIn,
  };
}
