import { conflict, currentIdentity, invalid, notFound } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Document } from '../generated/client.ts';
import { Checklist } from './checklist.ts';
import { inWorker } from './in-worker.ts';
import { KeptStepsStore } from './kept-steps.ts';
import { folderOf, kindOf, runningOrder, type Source, whyUnfit } from './markdown-file.ts';
import {
  type DocumentInput,
  type DocumentView,
  maxDocuments,
  type RunFiles,
  type RunRequest,
} from './schemas.ts';

@Injectable()
export class Documents {
  constructor(
    private readonly database: Database,
    private readonly keptSteps: KeptStepsStore,
  ) {}

  async get(id: string): Promise<Document> {
    const row = await this.database.document.findFirst({ where: { id } });
    if (!row) throw notFound(`Markdown file "${id}"`);
    return row;
  }

  async save({ path, text, version }: DocumentInput, id?: string): Promise<Document> {
    await inWorker('checkFiles', [{ path, text }], []);
    const { document } = this.database;
    const earlier = id === undefined ? undefined : await this.get(id);
    const taken = await document.findFirst({ where: { path } });
    if (taken && taken.id !== id) throw conflict('name_taken', `There is already a file ${path}`);
    const data = { path, text, updatedBy: currentIdentity().name };
    const [saved] = earlier
      ? await document.updateManyAndReturn({
          where: { id, version },
          data: { ...data, version: { increment: 1 } },
        })
      : await document.createManyAndReturn({ data, skipDuplicates: true });
    if (saved) return saved;
    const who = earlier?.updatedBy ?? 'Someone';
    throw conflict('changed_meanwhile', `${who} saved this file after you read it`);
  }

  async present({ namespace: _namespace, ...row }: Document): Promise<DocumentView> {
    const file = await inWorker('parseFile', row, await this.withText(await this.around([row])));
    const kept = await this.keptSteps.find(file);
    return {
      ...row,
      items: new Checklist(file.items, kept?.itemSteps).views,
      problem: whyUnfit(file),
      steps: kept?.itemSteps.map(({ step }) => step),
    };
  }

  /** Refuses a path that finds no test, and a file that can't be read. */
  async filesFor({ paths = [''], documents: sent }: RunRequest): Promise<RunFiles> {
    const all = sent ?? (await this.database.document.findMany({ select: { path: true } }));
    if (new Set(all.map(({ path }) => path)).size < all.length)
      throw invalid('documents: two have the same path');
    const chosen = paths.flatMap((given) => {
      const wanted = given.replaceAll(/^\/|\/$/g, '');
      const found = all.filter(
        ({ path }) =>
          kindOf(path) === 'test' && (!wanted || path === wanted || path.startsWith(`${wanted}/`)),
      );
      if (found.length === 0) throw invalid(`There is no Markdown test in "${given || '/'}"`);
      return found;
    });
    const names = [...new Set(chosen)];
    if (names.length === 0) throw invalid('paths: name a test or a folder');
    if (names.length > maxDocuments) throw invalid(`A run has at most ${maxDocuments} tests`);
    const sources = sent ?? (await this.withText([...names, ...(await this.around(names))]));
    const tests = sources.filter(({ path }) => names.some((name) => name.path === path));
    const rules = sources.filter(({ path }) => kindOf(path) === 'rules');
    const order = runningOrder(tests, sources);
    await inWorker('checkFiles', order, rules);
    return { order, rules };
  }

  /** The setups, rules and teardowns of the folders that these are in. */
  private async around(files: { path: string }[]): Promise<{ path: string }[]> {
    const all = await this.database.document.findMany({ select: { path: true } });
    return all.filter(
      ({ path }) =>
        kindOf(path) !== 'test' && files.some((file) => file.path.startsWith(folderOf(path))),
    );
  }

  private withText(files: { path: string }[]): Promise<Source[]> {
    return this.database.document.findMany({
      where: { path: { in: files.map(({ path }) => path) } },
      select: { path: true, text: true },
    });
  }
}
