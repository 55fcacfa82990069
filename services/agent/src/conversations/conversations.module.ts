import { Module } from '@nestjs/common';
import { ConversationsController } from './conversations.controller.ts';
import { Conversations } from './conversations.ts';
import { Expiry } from './expiry.ts';
import { GridOrders } from './grid-orders.ts';

@Module({
  controllers: [ConversationsController],
  providers: [Conversations, GridOrders, Expiry],
  exports: [Conversations, GridOrders],
})
export class ConversationsModule {}
