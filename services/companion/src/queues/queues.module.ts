import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.ts';
import { Polls } from './polls.ts';
import { QueuesController } from './queues.controller.ts';

@Module({ imports: [JobsModule], controllers: [QueuesController], providers: [Polls] })
export class QueuesModule {}
