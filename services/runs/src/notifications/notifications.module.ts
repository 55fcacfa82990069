import { Module } from '@nestjs/common';
import { ChannelsController } from './channels.controller.ts';
import { Channels } from './channels.ts';
import { Deliveries } from './deliveries.ts';
import { Dialer } from './dialer.ts';
import { Mailer } from './mailer.ts';
import { Notifier } from './notifier.ts';
import { WebhookSender } from './webhook-sender.ts';

@Module({
  controllers: [ChannelsController],
  providers: [Channels, Notifier, Deliveries, Dialer, WebhookSender, Mailer],
  exports: [Notifier, Deliveries],
})
export class NotificationsModule {}
