import { Blobs, invalid, namespaceQuery, notFound, sendStoredFile } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Database } from '../database.ts';
import type { Clip } from '../generated/client.ts';
import { wrongType } from '../routes.ts';

export const maxClipMegabytes = 20;

export const clipSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    contentType: z.string(),
    size: z.int(),
    url: z.string(),
    runId: z.string().nullable().describe('The run that recorded it.'),
    createdAt: z.date(),
  })
  .meta({ id: 'Clip' });

export const presentClip = (clip: Clip): z.infer<typeof clipSchema> =>
  clipSchema.parse({ ...clip, url: `/api/v1/companion/clips/${clip.id}${namespaceQuery()}` });

@Injectable()
export class Clips {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
  ) {}

  /** Stores the sound, and gives the fields of a row that refers to it. */
  async store(
    data: Buffer,
    contentType = '',
  ): Promise<Pick<Clip, 'contentType' | 'size' | 'hash'>> {
    if (!contentType.startsWith('audio/')) throw wrongType('A clip must have an audio/* type');
    if (data.length === 0) throw invalid('The clip is empty');
    return { contentType, size: data.length, hash: await this.blobs.put(data) };
  }

  async send(reply: FastifyReply, id: string): Promise<void> {
    const clip = await this.database.clip.findFirst({ where: { id } });
    if (!clip) throw notFound(`clip "${id}"`);
    await sendStoredFile(reply, this.blobs, clip);
  }
}
