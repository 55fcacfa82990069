import { Module } from '@nestjs/common';
import { OutcomesModule } from '../outcomes/outcomes.module.ts';
import { Statistics } from './statistics.ts';
import { TriageController } from './triage.controller.ts';

@Module({ imports: [OutcomesModule], controllers: [TriageController], providers: [Statistics] })
export class StatisticsModule {}
