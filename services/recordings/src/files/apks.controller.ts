import { fileQuerySchema, maxApkMegabytes } from '@matinee/contracts';
import { nextCursor, type PageQuery, pageQuerySchema, readPage, Route } from '@matinee/service-kit';
import { Controller, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Database } from '../database.ts';
import { Files } from './files.ts';

const apkType = 'application/vnd.android.package-archive';

const apkSchema = z
  .object({
    id: z.string().describe("A file's id, which `apk` takes."),
    name: z.string(),
    app: z.string().describe('Its package.'),
    appVersion: z.string().nullable(),
    size: z.int(),
    createdAt: z.date(),
  })
  .meta({ id: 'Apk' });
const listSchema = z.object({ apks: z.array(apkSchema), nextCursor });

/** An APK is a file whose package is known. It is downloaded and deleted as any other. */
@Controller()
export class ApksController {
  constructor(
    private readonly files: Files,
    private readonly database: Database,
  ) {}

  @Route('POST', '/ui-apks', {
    name: 'uploadApk',
    summary: 'Stores an Android app, and reads its package and version',
    permission: 'write',
    upload: true,
    maxMegabytes: maxApkMegabytes,
    reply: apkSchema,
  })
  async upload(
    @Query({ schema: fileQuerySchema }) { name }: z.infer<typeof fileQuerySchema>,
    @Req() { body: data }: FastifyRequest<{ Body: Buffer }>,
  ): Promise<z.infer<typeof apkSchema>> {
    return apkSchema.parse(await this.files.saveApk({ name, contentType: apkType, data }));
  }

  @Route('GET', '/ui-apks', {
    name: 'listApks',
    summary: 'Lists the files that are Android apps, newest first',
    permission: 'read',
    reply: listSchema,
  })
  async list(
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<z.infer<typeof listSchema>> {
    const page = await readPage(query, ['id', 'desc'], (rest) =>
      this.database.file.findMany({ ...rest, where: { ...rest.where, app: { not: null } } }),
    );
    return listSchema.parse({ apks: page.rows, nextCursor: page.nextCursor });
  }
}
