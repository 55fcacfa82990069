import { buffer } from 'node:stream/consumers';
import type { File as FileContent } from '@matinee/contracts';
import { Blobs, invalid, type Refusal } from '@matinee/service-kit';
import { filesUsedBy, type Script } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { File } from '../generated/client.ts';

function notAFile(reference: string): Refusal {
  return invalid(
    `"${reference}" is not the id of an uploaded file. A test on a server can't read files by path.`,
  );
}

/** Files for `upload` steps and data rows. The same name and content is the same file. */
@Injectable()
export class Files {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
  ) {}

  async save({ name, contentType, data }: FileContent): Promise<File> {
    const hash = await this.blobs.put(data);
    await this.database.file.createMany({
      data: { name, contentType, hash, size: data.length },
      skipDuplicates: true,
    });
    return this.database.file.findFirstOrThrow({ where: { name, hash } });
  }

  async read(id: string): Promise<FileContent> {
    const file = await this.database.file.findFirst({ where: { id } });
    if (!file) throw notAFile(id);
    return {
      name: file.name,
      contentType: file.contentType,
      data: await buffer(await this.blobs.open(file.hash)),
    };
  }

  async check(ids: string[]): Promise<void> {
    const names = await this.names(ids);
    const missing = ids.find((id) => !names.has(id));
    if (missing !== undefined) throw notAFile(missing);
  }

  namesIn(script: Script): Promise<Map<string, string>> {
    return this.names(filesUsedBy(script));
  }

  private async names(ids: string[]): Promise<Map<string, string>> {
    const files =
      ids.length === 0 ? [] : await this.database.file.findMany({ where: { id: { in: ids } } });
    return new Map(files.map(({ id, name }) => [id, name]));
  }
}
