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
const screenshotQuerySchema = z.object({
  ref: liveCommands.screenshot.request.shape.ref,
  fullPage: z.enum(['true', 'false']).optional(),
});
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
    tool: {
      name: 'ui_session_inspect',
      isCore: true,
      hint: 'For reading, give a mode. For acting, a snapshot is smaller.',
      texts: ['text', 'markdown'],
    },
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
    tool: { name: 'ui_session_find' },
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
    tool: { name: 'ui_session_pick' },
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
    tool: { name: 'ui_session_count' },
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
    tool: { name: 'ui_session_action' },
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
    tool: { name: 'ui_session_answer' },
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
    tool: { name: 'ui_session_replay' },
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
    tool: { name: 'ui_session_save_state', isCore: true },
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
    tool: { name: 'ui_session_console', isCore: true },
  })
  console(@Param('id') id: string): Promise<LiveReply<'console'>> {
    return this.commands.send(id, 'console', {});
  }

  @Route('GET', '/live-sessions/:id/device-log', {
    name: 'getDeviceLog',
    summary: "Reads the latest lines of a device's log",
    permission: 'write',
    reply: liveCommands.deviceLog.reply,
    tool: { name: 'ui_session_device_log' },
  })
  deviceLog(@Param('id') id: string): Promise<LiveReply<'deviceLog'>> {
    return this.commands.send(id, 'deviceLog', {});
  }

  @Route('GET', '/live-sessions/:id/network', {
    name: 'getSessionNetwork',
    summary: "Reads the page's requests",
    permission: 'read',
    reply: network.reply,
    tool: { name: 'ui_session_network', isCore: true },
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
    tool: { name: 'ui_session_screenshot', isCore: true },
  })
  async screenshot(
    @Param('id') id: string,
    @Query({ schema: screenshotQuerySchema }) {
      ref,
      fullPage,
    }: z.infer<typeof screenshotQuerySchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const request = { ref, fullPage: fullPage === 'true' };
    const { contentType, data } = await this.commands.send(id, 'screenshot', request);
    await reply
      .type(contentType === 'image/png' ? contentType : 'image/jpeg')
      .send(Buffer.from(data, 'base64'));
  }
}
