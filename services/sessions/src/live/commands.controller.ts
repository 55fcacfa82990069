import { liveCommands, type LiveReply, type LiveRequest } from '@matinee/live/protocol';
import { Route } from '@matinee/service-kit';
import { shortText } from '@matinee/steps';
import { Body, Controller, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { type SignIn, signInSchema } from '../sign-ins/sign-ins.ts';
import { Commands } from './commands.ts';
import { type ReplayRequest, replayRequestSchema, Replays } from './replays.ts';

const {
  action,
  answer,
  console: consoleLog,
  count,
  find,
  inspect,
  network,
  pick,
  replay,
} = liveCommands;
const networkQuerySchema = z.object({ failedOnly: z.enum(['true', 'false']).optional() });
const saveStateSchema = z.strictObject({ name: shortText });

@Controller()
export class CommandsController {
  constructor(
    private readonly commands: Commands,
    private readonly replays: Replays,
  ) {}

  @Route('POST', '/live-sessions/:id/inspect', {
    name: 'inspectSession',
    summary: "Reads the page's elements or content",
    permission: 'write',
    reply: inspect.reply,
  })
  inspect(
    @Param('id') id: string,
    @Body({ schema: inspect.request }) request: LiveRequest<'inspect'>,
  ): Promise<LiveReply<'inspect'>> {
    return this.commands.send(id, 'inspect', request);
  }

  @Route('POST', '/live-sessions/:id/find', {
    name: 'findElement',
    summary: 'Searches for an element, best match first',
    permission: 'write',
    reply: find.reply,
  })
  find(
    @Param('id') id: string,
    @Body({ schema: find.request }) request: LiveRequest<'find'>,
  ): Promise<LiveReply<'find'>> {
    return this.commands.send(id, 'find', request);
  }

  @Route('POST', '/live-sessions/:id/pick', {
    name: 'pickElement',
    summary: 'Describes the element at a point, without touching it',
    permission: 'write',
    reply: pick.reply,
  })
  pick(
    @Param('id') id: string,
    @Body({ schema: pick.request }) request: LiveRequest<'pick'>,
  ): Promise<LiveReply<'pick'>> {
    return this.commands.send(id, 'pick', request);
  }

  @Route('POST', '/live-sessions/:id/count', {
    name: 'countMatches',
    summary: "Counts a target's matches",
    permission: 'write',
    reply: count.reply,
  })
  count(
    @Param('id') id: string,
    @Body({ schema: count.request }) request: LiveRequest<'count'>,
  ): Promise<LiveReply<'count'>> {
    return this.commands.send(id, 'count', request);
  }

  @Route('POST', '/live-sessions/:id/action', {
    name: 'act',
    summary: 'Acts, asserts or sends raw input',
    permission: 'write',
    reply: action.reply,
  })
  act(
    @Param('id') id: string,
    @Body({ schema: action.request }) request: LiveRequest<'action'>,
  ): Promise<LiveReply<'action'>> {
    return this.commands.act(id, 'action', request);
  }

  @Route('POST', '/live-sessions/:id/answer', {
    name: 'answerPrompt',
    summary: 'Answers a dialog, a file chooser, a list or a picker',
    permission: 'write',
    reply: answer.reply,
  })
  answer(
    @Param('id') id: string,
    @Body({ schema: answer.request }) request: LiveRequest<'answer'>,
  ): Promise<LiveReply<'answer'>> {
    return this.commands.act(id, 'answer', request);
  }

  @Route('POST', '/live-sessions/:id/replay', {
    name: 'replayInSession',
    summary: 'Runs steps, or a test up to a step',
    permission: 'write',
    reply: replay.reply,
  })
  replay(
    @Param('id') id: string,
    @Body({ schema: replayRequestSchema }) request: ReplayRequest,
  ): Promise<LiveReply<'replay'>> {
    return this.replays.replay(id, request);
  }

  @Route('POST', '/live-sessions/:id/save-state', {
    name: 'saveSignIn',
    summary: "Saves the browser's sign-in",
    permission: 'write',
    reply: signInSchema,
  })
  saveState(
    @Param('id') id: string,
    @Body({ schema: saveStateSchema }) { name }: z.infer<typeof saveStateSchema>,
  ): Promise<SignIn> {
    return this.commands.saveSignIn(id, name);
  }

  @Route('GET', '/live-sessions/:id/console', {
    name: 'getSessionConsole',
    summary: "Reads the page's warnings and errors",
    permission: 'read',
    reply: consoleLog.reply,
  })
  console(@Param('id') id: string): Promise<LiveReply<'console'>> {
    return this.commands.send(id, 'console', {});
  }

  @Route('GET', '/live-sessions/:id/network', {
    name: 'getSessionNetwork',
    summary: "Reads the page's requests",
    permission: 'read',
    reply: network.reply,
  })
  network(
    @Param('id') id: string,
    @Query({ schema: networkQuerySchema }) { failedOnly }: z.infer<typeof networkQuerySchema>,
  ): Promise<LiveReply<'network'>> {
    return this.commands.send(id, 'network', { failedOnly: failedOnly === 'true' });
  }

  @Route('GET', '/live-sessions/:id/screenshot', {
    name: 'getSessionScreenshot',
    summary: 'Gives a picture of the screen',
    permission: 'read',
  })
  async screenshot(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    const { contentType, data } = await this.commands.send(id, 'screenshot', {});
    await reply
      .type(contentType === 'image/png' ? contentType : 'image/jpeg')
      .send(Buffer.from(data, 'base64'));
  }
}
