import { currentIdentity } from '@matinee/service-kit';
import { anyList, jsonCodec, outlineOf } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { MarkdownFile, KeptSteps } from './markdown-file.ts';

type Stored = Pick<KeptSteps, 'fingerprints'> & { deeds: KeptSteps['itemSteps'] };
const keptCodec = jsonCodec(
  'list of kept steps',
  outlineOf<Stored>({ deeds: anyList, fingerprints: anyList }),
);

/** The kept steps of Markdown tests. They hang on the text, so a file that isn't saved here has them too. */
@Injectable()
export class KeptStepsStore {
  constructor(private readonly database: Database) {}

  async find({ hash }: MarkdownFile): Promise<KeptSteps | undefined> {
    const row = await this.database.kept.findFirst({ where: { hash } });
    if (!row) return undefined;
    const { deeds, fingerprints } = keptCodec.decode(row.document);
    return { itemSteps: deeds, fingerprints };
  }

  async keep({ hash, path }: MarkdownFile, { itemSteps, fingerprints }: KeptSteps): Promise<void> {
    const document = keptCodec.encode({ deeds: itemSteps, fingerprints });
    const data = { document, usedAt: new Date() };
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
