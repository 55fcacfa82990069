import { Module } from '@nestjs/common';
import { ConversationsModule } from '../conversations/conversations.module.ts';
import { ModelsModule } from '../models/models.module.ts';
import { ChatsController } from './chats.controller.ts';
import { Chats } from './chats.ts';

@Module({
  imports: [ModelsModule, ConversationsModule],
  controllers: [ChatsController],
  providers: [Chats],
  exports: [Chats],
})
export class ChatModule {}
