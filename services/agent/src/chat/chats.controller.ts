import { Route } from '@matinee/service-kit';
import { Body, Controller, Param } from '@nestjs/common';
import { z } from 'zod';
import { summarize } from '../conversations/conversations.ts';
import { type Summary, summarySchema, taskSettingsSchema } from '../conversations/schemas.ts';
import { Chats } from './chats.ts';

const messageSchema = z.strictObject({ message: z.string().trim().min(1).max(20_000) });
const startSchema = taskSettingsSchema.extend(messageSchema.shape).meta({ id: 'ChatRequest' });

@Controller()
export class ChatsController {
  constructor(private readonly chats: Chats) {}

  @Route('POST', '/agent/chats', {
    name: 'startChat',
    summary: 'Opens a browser or an Android app, and has the agent record what a message asks for',
    permission: 'write',
    reply: summarySchema,
  })
  async start(
    @Body({ schema: startSchema }) { message, ...settings }: z.infer<typeof startSchema>,
  ): Promise<Summary> {
    return summarize(await this.chats.start(message, settings));
  }

  @Route('POST', '/agent/conversations/:id/messages', {
    name: 'continueChat',
    summary: 'Sends another message to a chat',
    permission: 'write',
    reply: summarySchema,
  })
  async say(
    @Param('id') id: string,
    @Body({ schema: messageSchema }) { message }: z.infer<typeof messageSchema>,
  ): Promise<Summary> {
    return summarize(await this.chats.say(id, message));
  }
}
