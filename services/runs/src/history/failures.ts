import { text } from 'node:stream/consumers';
import { type Examined, factsOf } from '@matinee/diagnosis';
import { artifactNames, type Records, recordsCodec } from '@matinee/results';
import { Blobs, conflict, notFound } from '@matinee/service-kit';
import { describeEmulation } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { scriptOf } from '../documents/stored-run.ts';
import { type FullRun, inFull, presentRun } from '../reading/run-view.ts';

const nothing = { entries: [], dropped: 0 };

interface Gathered {
  failure: Examined;
  lastPass?: Examined;
  pageTree?: string;
}

/** Gathers a failure, and the pass that it is best compared with. */
@Injectable()
export class Failures {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
  ) {}

  async read(id: string, tryNumber?: number, withPageTree = false): Promise<Gathered> {
    const run = await this.database.run.findFirst({ where: { id }, include: inFull });
    if (!run) throw notFound(`run "${id}"`);
    const failed = run.tries.findLast(
      ({ number, status }) =>
        number === (tryNumber ?? number) && (status === 'failed' || status === 'broken'),
    );
    if (!failed) throw conflict('no_failure', "There is nothing to explain: it didn't fail");
    const passed = run.status === 'passed' ? run : await this.lastPassBefore(run);
    const [failure, lastPass, pageTree] = await Promise.all([
      this.examine(run, failed.number),
      passed ? this.examine(passed, passed.tries.length) : undefined,
      withPageTree ? this.textOf(run, failed.number, artifactNames.pageTree) : undefined,
    ]);
    return { failure, lastPass, pageTree };
  }

  /** The more like the failure a pass is, the less of the difference is noise. */
  private async lastPassBefore(run: FullRun): Promise<FullRun | undefined> {
    const { testKey, engine, environment, branch, row, finishedAt } = run;
    const likenesses = [
      { engine, environment, row, branch },
      { engine, environment, row },
      { row },
    ];
    for (const alike of likenesses) {
      const passed = await this.database.run.findFirst({
        where: {
          ...alike,
          testKey,
          status: 'passed',
          finishedAt: { lte: finishedAt ?? undefined },
        },
        orderBy: { id: 'desc' },
        include: inFull,
      });
      if (passed) return passed;
    }
    return undefined;
  }

  private async examine(run: FullRun, tryNumber: number): Promise<Examined> {
    const script = scriptOf(run);
    const { baseUrl, viewport, emulation } = script.test;
    return {
      result: presentRun(run, tryNumber),
      records: await this.recordsOf(run, tryNumber),
      finishedAt: run.finishedAt?.toISOString(),
      version: run.version ?? undefined,
      ...factsOf(script),
      commit: run.commit ?? undefined,
      settings: {
        engine: run.engine,
        environment: run.environment ?? undefined,
        'base URL': baseUrl,
        viewport,
        emulation: describeEmulation(emulation),
      },
    };
  }

  private async recordsOf(run: FullRun, tryNumber: number): Promise<Records | undefined> {
    if (run.evidenceExpired) return undefined;
    try {
      const json = await this.textOf(run, tryNumber, artifactNames.records);
      if (json !== undefined) return recordsCodec.decode(json);
    } catch {
      // Without them the failure is still explained, from its steps.
      return undefined;
    }
    return run.tries[tryNumber - 1]?.result?.includes('records could not be stored')
      ? undefined
      : { console: nothing, network: nothing };
  }

  private async textOf(run: FullRun, tryNumber: number, name: string): Promise<string | undefined> {
    const { artifacts = [], attempt } = run.tries[tryNumber - 1] ?? {};
    const stored = artifacts.find((each) => each.name === name && each.attempt === attempt);
    return stored && text(await this.blobs.open(stored.hash));
  }
}
