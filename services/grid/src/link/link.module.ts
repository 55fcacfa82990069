import { Module } from '@nestjs/common';
import { QueueModule } from '../queue/queue.module.ts';
import { RunnersModule } from '../runners/runners.module.ts';
import { Dispatcher } from './dispatcher.ts';
import { RunnerLinkRpc } from './runner-link.rpc.ts';

@Module({
  imports: [QueueModule, RunnersModule],
  controllers: [RunnerLinkRpc],
  providers: [Dispatcher],
})
export class LinkModule {}
