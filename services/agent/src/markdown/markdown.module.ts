import { Module } from '@nestjs/common';
import { ConversationsModule } from '../conversations/conversations.module.ts';
import { ModelsModule } from '../models/models.module.ts';
import { Documents } from './documents.ts';
import { KeptStepsStore } from './kept-steps.ts';
import { MarkdownRuns } from './markdown-runs.ts';
import { MarkdownController } from './markdown.controller.ts';
import { PhaseRunner } from './phase-runner.ts';
import { PlanTries } from './plan-tries.ts';

@Module({
  imports: [ModelsModule, ConversationsModule],
  controllers: [MarkdownController],
  providers: [Documents, KeptStepsStore, PhaseRunner, MarkdownRuns, PlanTries],
  exports: [MarkdownRuns, PlanTries],
})
export class MarkdownModule {}
