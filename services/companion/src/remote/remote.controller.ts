import { acceptWebSocket, conflict, notFound, Route } from '@matinee/service-kit';
import { Body, Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Devices } from '../devices/devices.ts';
import { live } from '../routes.ts';
import { AudioBuffer } from './audio-buffer.ts';
import { type Command, Commands, commandSchema } from './commands.ts';
import {
  elementAt,
  type Inspected,
  inspectedSchema,
  type NamedElement,
  namedElementSchema,
  withTargets,
} from './inspection.ts';
import { Mirror } from './mirror.ts';

const answerSchema = z.object({
  id: z.string(),
  status: z.literal('passed'),
});
const pixel = z.coerce.number().min(0).max(100_000).describe("In the phone's pixels.");
const pointSchema = z.object({ x: pixel, y: pixel });
const sinceSchema = z.object({
  since: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0)
    .describe("The previous reply's `X-Audio-Next-Seq`."),
});

/** Watching a phone makes it capture, so all of this needs an editor. */
@Controller()
export class RemoteController {
  constructor(
    private readonly devices: Devices,
    private readonly commands: Commands,
    private readonly mirror: Mirror,
    private readonly audio: AudioBuffer,
  ) {}

  @Route('POST', `${live}/control`, {
    name: 'controlPhone',
    summary: 'Taps, swipes or types on a phone, or turns its audio on',
    permission: 'write',
    reply: answerSchema,
    tool: { name: 'companion_control' },
  })
  async control(
    @Param('id') id: string,
    @Body({ schema: commandSchema }) command: Command,
  ): Promise<z.infer<typeof answerSchema>> {
    if (command.type === 'audio')
      return { id: await this.listen(id, command.on), status: 'passed' };
    const job = await this.commands.ask(await this.devices.able(id, 'control'), command);
    return { id: job.id, status: 'passed' };
  }

  @Route('GET', `${live}/elements`, {
    name: 'readPhoneScreen',
    summary: "Lists the elements on a phone's screen, each with a target",
    permission: 'write',
    reply: inspectedSchema,
    tool: { name: 'grid_device_screen_read' },
  })
  async elements(@Param('id') id: string): Promise<Inspected> {
    const phone = await this.devices.able(id, 'control');
    const { screen } = await this.commands.ask(phone, { type: 'inspect' });
    if (!screen) throw conflict('command_failed', "The phone didn't describe its screen");
    return withTargets(screen);
  }

  @Route('GET', `${live}/element-at`, {
    name: 'getPhoneElementAt',
    summary: "Gives the element at a point of a phone's screen, without touching it",
    permission: 'write',
    reply: namedElementSchema,
    tool: { name: 'grid_device_element_at' },
  })
  async elementAt(
    @Param('id') id: string,
    @Query({ schema: pointSchema }) { x, y }: z.infer<typeof pointSchema>,
  ): Promise<NamedElement> {
    const element = elementAt(await this.elements(id), x, y);
    if (!element) throw notFound(`element at ${x}, ${y}`);
    return element;
  }

  @Route('GET', `${live}/stream`, {
    name: 'streamPhone',
    summary: "A WebSocket with a phone's screen",
    permission: 'write',
  })
  async stream(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    await this.devices.able(id, 'mirror');
    this.mirror.showTo(await acceptWebSocket(reply), id);
  }

  @Route('GET', `${live}/screen`, {
    name: 'getPhoneScreen',
    summary: "Gives a picture of a phone's screen",
    permission: 'write',
    tool: { name: 'companion_screenshot' },
  })
  async screen(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    const frame = await this.mirror.snapshot(await this.devices.able(id, 'mirror'));
    await reply.type('image/jpeg').header('cache-control', 'no-store').send(Buffer.from(frame));
  }

  @Route('GET', `${live}/audio`, {
    name: 'getPhoneAudio',
    summary: 'Gives what a phone has just played, as 16-bit PCM',
    permission: 'write',
    tool: false,
  })
  async hear(
    @Param('id') id: string,
    @Query({ schema: sinceSchema }) { since }: z.infer<typeof sinceSchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.devices.get(id);
    const { seq, sound } = await this.audio.read(id, since);
    await reply
      .type('audio/pcm')
      .headers({
        'cache-control': 'no-store',
        'x-audio-next-seq': seq,
        ...(sound && { 'x-audio-rate': sound.rate, 'x-audio-channels': sound.channels }),
      })
      .send(sound?.data ?? Buffer.alloc(0));
  }

  /** Turning it off doesn't wait for the phone, whose next chunk is refused in any case. */
  private async listen(id: string, on: boolean): Promise<string> {
    if (!on) {
      const device = await this.devices.get(id);
      await this.audio.close(id);
      return this.commands.send(device, { type: 'audio', on });
    }
    const phone = await this.devices.able(id, 'audio');
    await this.audio.open(id);
    try {
      return (await this.commands.ask(phone, { type: 'audio', on })).id;
    } catch (error) {
      await this.audio.close(id);
      throw error;
    }
  }
}
