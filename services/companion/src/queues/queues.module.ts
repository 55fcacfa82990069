import { Module } from '@nestjs/common';
import { Polls } from './polls.ts';
import { QueuesController } from './queues.controller.ts';

@Module({ controllers: [QueuesController], providers: [Polls] })
export class QueuesModule {}
