import { currentIdentity } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Scene, Take } from './scene.ts';

/** The kept steps of Markdown tests. They hang on the text, so a file that isn't saved here has them too. */
@Injectable()
export class Takes {
  constructor(private readonly database: Database) {}

  async find({ hash }: Scene): Promise<Take | undefined> {
    const row = await this.database.kept.findFirst({ where: { hash } });
    return row ? (JSON.parse(row.document) as Take) : undefined;
  }

  async keep({ hash, path }: Scene, take: Take): Promise<void> {
    const data = { document: JSON.stringify(take), usedAt: new Date() };
    await this.database.kept.upsert({
      where: { namespace_hash: { namespace: currentIdentity().namespace, hash } },
      create: { hash, path, ...data },
      update: data,
    });
  }

  async touch({ hash }: Scene): Promise<void> {
    await this.database.kept.updateMany({ where: { hash }, data: { usedAt: new Date() } });
  }
}
