import { buffer } from 'node:stream/consumers';
import { Blobs, invalid, sendStoredFile } from '@matinee/service-kit';
import { BadImage, measureImage } from '@matinee/visual';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Database } from '../database.ts';

export function refuseBadImage(error: unknown): never {
  throw error instanceof BadImage ? invalid(`The image can't be used: ${error.message}`) : error;
}

/** The service's own copies of images. Baselines that look alike share one. */
@Injectable()
export class Images {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
  ) {}

  async keep(png: Buffer): Promise<{ hash: string; width: number; height: number }> {
    const size = await measureImage(png).catch(refuseBadImage);
    return { hash: await this.blobs.put(png), ...size };
  }

  async read(hash: string): Promise<Buffer> {
    return buffer(await this.blobs.open(hash));
  }

  async send(reply: FastifyReply, name: string, hash: string): Promise<void> {
    const { size } = await this.database.blob.findFirstOrThrow({ where: { hash } });
    await sendStoredFile(reply, this.blobs, { name, contentType: 'image/png', size, hash });
  }
}
