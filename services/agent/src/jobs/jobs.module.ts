import { Module } from '@nestjs/common';
import { ChatModule } from '../chat/chat.module.ts';
import { MarkdownModule } from '../markdown/markdown.module.ts';
import { ConversationJobs } from './conversation-jobs.ts';
import { GridWorker } from './grid-worker.ts';

@Module({ imports: [ChatModule, MarkdownModule], providers: [ConversationJobs, GridWorker] })
export class JobsModule {}
