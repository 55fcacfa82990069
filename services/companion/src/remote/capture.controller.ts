import { doneSchema, invalid, Route, unknownType } from '@matinee/service-kit';
import { Body, Controller, Param, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { live, refuseLarger, wrongType } from '../routes.ts';
import { AudioBuffer } from './audio-buffer.ts';
import { Mirror } from './mirror.ts';

const formatSchema = z.object({
  rate: z.coerce.number().int().min(8000).max(96_000),
  ch: z.coerce.number().int().min(1).max(2),
});

@Controller()
export class CaptureController {
  constructor(
    private readonly mirror: Mirror,
    private readonly audio: AudioBuffer,
  ) {}

  @Route('POST', `${live}/frame`, {
    name: 'phoneSendFrame',
    summary: 'A phone sends its screen',
    permission: 'device',
    upload: true,
    maxMegabytes: 1,
    reply: doneSchema,
  })
  frame(@Param('id') id: string, @Body() frame: Buffer): void {
    refuseLarger(frame, 900);
    if (frame[0] !== 0xff || frame[1] !== 0xd8) throw wrongType('A frame must be a JPEG');
    this.mirror.publish(id, frame);
  }

  @Route('POST', `${live}/audio`, {
    name: 'phoneSendAudio',
    summary: 'A phone sends a chunk of what it plays',
    permission: 'device',
    upload: true,
    maxMegabytes: 1,
    reply: doneSchema,
  })
  async sound(
    @Param('id') id: string,
    @Query({ schema: formatSchema }) { rate, ch }: z.infer<typeof formatSchema>,
    @Body() data: Buffer,
    @Req() { headers }: FastifyRequest,
  ): Promise<void> {
    refuseLarger(data, 256);
    const type = headers['content-type']?.toLowerCase() ?? unknownType;
    if (type !== unknownType && !type.startsWith('audio/'))
      throw wrongType('Audio must be PCM, with an audio/* type');
    // Half a sample would turn all that follows into noise.
    if (data.length % (2 * ch) !== 0) throw invalid('The chunk ends inside a sample');
    await this.audio.push(id, { rate, channels: ch, data });
  }
}
