import { referencesIn } from '@matinee/portable';
import { packageLimits } from '@matinee/portable/package';
import {
  type PageQuery,
  pageQuerySchema,
  readSizedPage,
  Route,
  sendMadeFile,
} from '@matinee/service-kit';
import { Body, Controller, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { Database } from '../database.ts';
import { Changes } from './changes.ts';
import { Contents } from './contents.ts';
import { Packages } from './packages.ts';
import {
  appliedSchema,
  changesSchema,
  type Content,
  contentListSchema,
  type Imported,
  importedSchema,
  type ImportQuery,
  importQuerySchema,
  type Selection,
  selectionSchema,
} from './schemas.ts';

@Controller()
export class TransferController {
  constructor(
    private readonly database: Database,
    private readonly contents: Contents,
    private readonly changes: Changes,
    private readonly packages: Packages,
  ) {}

  @Route('GET', '/ui-tests/contents', {
    name: 'listTestContents',
    summary: 'Lists whole tests with their fingerprints, oldest first, and deleted ones too',
    permission: 'read',
    reply: contentListSchema,
  })
  async list(
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<z.infer<typeof contentListSchema>> {
    const { rows, nextCursor } = await readSizedPage(
      query,
      ['id', 'asc'],
      (page) => this.database.test.findMany(page),
      (found) => this.contents.sizesOf(found),
    );
    const tests: Content[] = [];
    for await (const content of this.contents.of(rows)) tests.push(content);
    const files = await this.contents.filesOf(tests.flatMap(({ test }) => referencesIn(test)));
    return { tests, files: files.map(({ id, name, hash }) => ({ id, name, hash })), nextCursor };
  }

  @Route('POST', '/ui-tests/changes', {
    name: 'applyTestChanges',
    summary: 'Creates, changes and deletes several tests, all or none',
    permission: 'write',
    maxMegabytes: 100,
    maxValues: 5_000_000,
    reply: appliedSchema,
  })
  async apply(
    @Body({ schema: changesSchema }) { changes }: z.infer<typeof changesSchema>,
  ): Promise<z.infer<typeof appliedSchema>> {
    return { ids: await this.changes.apply(changes) };
  }

  // A POST, because thousands of ids don't fit in an address.
  @Route('POST', '/ui-packages/export', {
    name: 'exportPackage',
    summary: 'Gives tests as a zip file, with their sub-flows, files and fingerprints',
    permission: 'read',
  })
  async export(
    @Body({ schema: selectionSchema }) selection: Selection,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const data = await this.packages.export(selection);
    await sendMadeFile(reply, { name: 'tests.matinee.zip', contentType: 'application/zip', data });
  }

  @Route('POST', '/ui-packages/import', {
    name: 'importPackage',
    summary: "Saves a package's tests as new ones, all or none",
    permission: 'write',
    upload: true,
    maxMegabytes: packageLimits.megabytes,
    reply: importedSchema,
  })
  import(
    @Query({ schema: importQuerySchema }) query: ImportQuery,
    @Req() request: FastifyRequest<{ Body: Buffer }>,
  ): Promise<Imported> {
    return this.packages.import(request.body, query);
  }
}
