import { daysAgo } from '@matinee/basics';
import {
  currentIdentity,
  inNamespace,
  Lifecycle,
  Outbox,
  Postgres,
  Settings,
  sweepMsOf,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Policies } from './policies.ts';

const namespacesSql = 'SELECT namespace FROM batches UNION SELECT namespace FROM plan_runs';

const announce = (name: string, field: string, table: string): string => `
  INSERT INTO outbox (id, name, payload)
  SELECT gen_random_uuid(), '${name}', json_build_object('namespace', $1::text, 'event', json_build_object('${field}', json_agg(id)))
  FROM ${table} HAVING count(*) > 0`;

// The next run of its plan is compared with this one, to say that the plan has recovered.
const isStillFailing = `
  plan_runs.outcome = 'failing' AND plan_runs.line IS NOT NULL
  AND EXISTS (SELECT FROM plans WHERE plans.id = plan_runs."planId")
  AND NOT EXISTS (
    SELECT FROM plan_runs later
    WHERE later.namespace = $1 AND later."planId" = plan_runs."planId" AND later.line = plan_runs.line
      AND later.id > plan_runs.id AND later.outcome IN ('passing', 'failing'))`;

// A batch goes whole or not at all: without its failed runs it would read as a pass.
const dueBatchesSql = `
  SELECT id FROM batches
  WHERE namespace = $1 AND "createdAt" < $2
    AND NOT EXISTS (SELECT FROM runs WHERE "batchId" = batches.id AND ("finishedAt" IS NULL OR "finishedAt" >= $2))
    AND NOT EXISTS (SELECT FROM plan_runs WHERE "batchId" = batches.id AND "finishedAt" IS NULL)
  ORDER BY "createdAt" LIMIT 50`;

const detachSql = `
  UPDATE plan_runs SET "batchId" = NULL, error = 'It failed, and its runs have expired.'
  WHERE namespace = $1 AND "batchId" = ANY($2) AND ${isStillFailing}`;

const deleteBatchesSql = `
  WITH gone AS (DELETE FROM batches WHERE namespace = $1 AND id = ANY($2) RETURNING id)
  ${announce('batches-expired', 'batchIds', 'gone')}`;

const deletePlanRunsSql = `
  DELETE FROM plan_runs
  WHERE namespace = $1 AND "batchId" IS NULL AND "finishedAt" < $2 AND NOT (${isStillFailing})`;

const laterRun = `
  SELECT FROM runs later
  WHERE later.namespace = $1 AND later."testKey" = runs."testKey" AND later.id > runs.id
    AND (later.engine, later.environment, later.branch, later.row)
      IS NOT DISTINCT FROM (runs.engine, runs.environment, runs.branch, runs.row)`;

// A failure is explained by the last pass, whose evidence therefore stays as long as the failure's.
const evidenceSql = `
  WITH due AS MATERIALIZED (
    SELECT id FROM runs
    WHERE namespace = $1 AND "finishedAt" < $2 AND NOT "evidenceExpired" AND (
      status <> 'passed' OR EXISTS (${laterRun} AND later.status = 'passed')
      OR NOT EXISTS (${laterRun} AND later.status IN ('failed', 'broken') AND later."finishedAt" >= $2))
    LIMIT 500 FOR NO KEY UPDATE SKIP LOCKED
  ), marked AS (
    UPDATE runs SET "evidenceExpired" = true WHERE id IN (SELECT id FROM due)
  ), removed AS (
    DELETE FROM artifacts USING tries WHERE "tryId" = tries.id AND "runId" IN (SELECT id FROM due)
  )
  ${announce('evidence-expired', 'runIds', 'due')}`;

/** Deletes the runs and evidence that are past their namespace's retention. Their blobs go later. */
@Injectable()
export class Expiry implements OnApplicationBootstrap {
  wake: () => void = () => undefined;

  constructor(
    private readonly postgres: Postgres,
    private readonly policies: Policies,
    private readonly outbox: Outbox,
    private readonly lifecycle: Lifecycle,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.wake = this.lifecycle.every(sweepMsOf(this.settings), 'expire runs', async () => {
      const { rows } = await this.postgres.pool.query<{ namespace: string }>(namespacesSql);
      const open = new Set(rows.map(({ namespace }) => namespace));
      // Namespaces take turns, and a retention that is made longer again counts from the next turn.
      while (open.size > 0 && !this.lifecycle.stopping.aborted) {
        for (const namespace of open)
          if (!(await inNamespace(namespace, () => this.expireSome()))) open.delete(namespace);
        this.outbox.flush();
      }
    });
  }

  /** Says whether anything was due. */
  private async expireSome(): Promise<boolean> {
    const { runDays, artifactDays } = await this.policies.get();
    const { pool } = this.postgres;
    const { namespace } = currentIdentity();
    if (runDays !== null) {
      const values = [namespace, daysAgo(runDays)];
      const ids = (await pool.query<{ id: string }>(dueBatchesSql, values)).rows.map(
        ({ id }) => id,
      );
      if (ids.length > 0) {
        await pool.query(detachSql, [namespace, ids]);
        await pool.query(deleteBatchesSql, [namespace, ids]);
        return true;
      }
      await pool.query(deletePlanRunsSql, values);
    }
    if (artifactDays === null) return false;
    return (await pool.query(evidenceSql, [namespace, daysAgo(artifactDays)])).rowCount !== 0;
  }
}
