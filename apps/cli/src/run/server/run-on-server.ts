import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, ApiError, createApi, dataOf, type Schemas } from '@matinee/api-client';
import { type Diagnosis, isFinished, type ReportedResult } from '@matinee/results';
import type { Overrides } from '@matinee/steps';
import { BadInput } from '../../bad-input.ts';
import type { RunOptions } from '../command.ts';
import { inPool } from '../here/pool.ts';
import type { PlannedRun, Progress, RunSuite, Suite } from '../suite.ts';
import { visualSettingsOf } from '../visual.ts';
import { Uploads } from './uploads.ts';

type Request = Schemas['BatchRequest'];

const onlyHere = {
  headed: '--headed',
  pauseOnFailure: '--pause-on-failure',
  workers: '--workers',
  updateBaselines: '--update-baselines',
  secretOrigin: '--secret-origin',
} as const;
const followedAtOnce = 16;
const outageLimitMs = 5 * 60_000;

function connect(url: string, options: RunOptions): Api {
  const misplaced = Object.entries(onlyHere).find(
    ([option]) => Reflect.get(options, option) !== undefined,
  );
  if (misplaced)
    throw new BadInput(`${misplaced[1]} is for runs on this machine, and can't go with --server`);
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new BadInput('--server: give an address such as http://localhost:5770');
  const token = process.env.MATINEE_TOKEN;
  if (!token)
    throw new BadInput(
      'Set MATINEE_TOKEN to a token with the editor role. An admin makes one under Settings.',
    );
  return createApi({ url, token, namespace: options.namespace });
}

const asBadInput = (error: unknown): unknown =>
  error instanceof ApiError ? new BadInput(error.message) : error;

/** Applied on this side, so that a test's variables can be checked against it, and `--var` can win over it. */
export async function readEnvironment(
  url: string,
  name: string,
  options: RunOptions,
): Promise<Overrides> {
  return dataOf(
    connect(url, options).GET('/api/v1/environments/{name}', { params: { path: { name } } }),
  ).catch((error: unknown) => Promise.reject(asBadInput(error)));
}

/** Waits for a run's verdict, through a restart of the server. */
async function verdictOf(
  api: Api,
  id: string,
  onWaiting: (reason: string) => void,
): Promise<Schemas['Run'] | Schemas['Batch']> {
  let answeredAt = Date.now();
  for (let wait = 2; ; wait = 25) {
    try {
      const run = await dataOf(
        api.GET('/api/v1/runner-tasks/{id}', { params: { path: { id }, query: { wait } } }),
      );
      if (isFinished(run.status)) return run;
      if (run.statusReason) onWaiting(run.statusReason);
      answeredAt = Date.now();
    } catch (error) {
      const isOutage = error instanceof ApiError && (error.status === 0 || error.status >= 500);
      if (!isOutage || Date.now() - answeredAt > outageLimitMs) throw error;
      onWaiting(error.message);
      await sleep(1000);
    }
  }
}

/** Without one, the report still has the failed step. */
async function diagnosisOf(
  api: Api,
  run: Schemas['Run'] | Schemas['Batch'],
): Promise<Diagnosis | undefined> {
  const isFlaky = 'flaky' in run && run.flaky;
  if (run.status !== 'failed' && run.status !== 'broken' && !isFlaky) return undefined;
  const params = { path: { id: run.id } };
  return dataOf(api.GET('/api/v1/runner-tasks/{id}/diagnosis', { params })).catch(() => undefined);
}

function follow(
  api: Api,
  url: string,
  ids: Map<PlannedRun, string>,
  progress: Progress,
): Promise<Map<PlannedRun, ReportedResult>> {
  const results = new Map<PlannedRun, ReportedResult>();
  const said = new Set<string>();
  const say = (reason: string): void => {
    const gist = reason.replace(/\d+ \w+$/, '');
    if (!said.has(gist) && !reason.includes('free slot')) console.error(reason);
    said.add(gist);
  };
  return inPool(
    [...ids],
    followedAtOnce,
    () => undefined,
    async ([run, id]) => {
      const found = await verdictOf(api, id, say);
      const artifacts = found.artifacts.map((artifact) => ({
        ...artifact,
        url: new URL(artifact.url, url).href,
      }));
      const result = {
        ...found,
        artifacts,
        file: run.file,
        row: run.row,
        round: run.round,
        diagnosis: await diagnosisOf(api, found),
        reportUrl: new URL(`/ui/runs/uitest/${id}/report`, url).href,
      };
      results.set(run, result);
      progress.finished(run, result);
    },
  ).then(() => results);
}

/** Runs a suite on a server's grid, with the server's secrets. */
export function runOnServer(url: string, suite: Suite, options: RunOptions): RunSuite {
  const api = connect(url, options);
  const { video: recordVideo, trace: recordTrace, seed, branch, commit, retries, label } = options;

  return async (progress, cancel) => {
    const uploads = new Uploads(api);
    const tasks: string[] = [];
    const cancelAll = (): Promise<unknown> =>
      Promise.allSettled(
        tasks.map((id) =>
          api.POST('/api/v1/runner-tasks/{id}/cancel', { params: { path: { id } } }),
        ),
      );
    try {
      const storageStateId =
        suite.storageState && (await uploads.signIn('matinee run', suite.storageState));
      const ids = new Map<PlannedRun, string>();
      for (const engine of new Set(suite.runs.map((run) => run.engine))) {
        const runs = suite.runs.filter((run) => run.engine === engine);
        const scripts = await Promise.all(
          runs.map(async (run) => ({
            ...(await uploads.scriptOf(run)),
            file: run.file,
            row: run.row,
            fingerprints: run.fingerprints,
          })),
        );
        const body = {
          scripts,
          engine,
          storageStateId,
          heal: options.heal,
          recordVideo,
          recordTrace,
          seed,
          ...visualSettingsOf(options),
          branch,
          commit,
          retries,
          labels: Object.fromEntries(label ?? []),
        } as Request;
        const { taskId, runIds } = await dataOf(api.POST('/api/v1/ui-tests/run', { body }));
        tasks.push(taskId);
        for (const [index, run] of runs.entries()) ids.set(run, runIds[index] ?? '');
      }
      if (cancel.aborted) await cancelAll();
      cancel.addEventListener('abort', () => void cancelAll());
      const results = await follow(api, url, ids, progress);
      return suite.runs.flatMap((run) => results.get(run) ?? []);
    } catch (error) {
      await cancelAll();
      throw asBadInput(error);
    } finally {
      await uploads.removeSignIns();
    }
  };
}
