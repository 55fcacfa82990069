import { Module } from '@nestjs/common';
import { HistoryModule } from '../history/history.module.ts';
import { ReadingModule } from '../reading/reading.module.ts';
import { ReportsController } from './reports.controller.ts';

@Module({ imports: [ReadingModule, HistoryModule], controllers: [ReportsController] })
export class ReportsModule {}
