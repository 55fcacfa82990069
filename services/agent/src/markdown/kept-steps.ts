import { currentIdentity } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { MarkdownFile, KeptSteps } from './markdown-file.ts';

/** The kept steps of Markdown tests. They hang on the text, so a file that isn't saved here has them too. */
@Injectable()
export class KeptStepsStore {
  constructor(private readonly database: Database) {}

  async find({ hash }: MarkdownFile): Promise<KeptSteps | undefined> {
    const row = await this.database.kept.findFirst({ where: { hash } });
    return row ? (JSON.parse(row.document) as KeptSteps) : undefined;
  }

  async keep({ hash, path }: MarkdownFile, kept: KeptSteps): Promise<void> {
    const data = { document: JSON.stringify(kept), usedAt: new Date() };
    await this.database.kept.upsert({
      where: { namespace_hash: { namespace: currentIdentity().namespace, hash } },
      create: { hash, path, ...data },
      update: data,
    });
  }

  async touch({ hash }: MarkdownFile): Promise<void> {
    await this.database.kept.updateMany({ where: { hash }, data: { usedAt: new Date() } });
  }
}
