import { Module } from '@nestjs/common';
import { SubmittingModule } from '../submitting/submitting.module.ts';
import { PerformanceController } from './performance.controller.ts';
import { Trend } from './trend.ts';

@Module({ imports: [SubmittingModule], controllers: [PerformanceController], providers: [Trend] })
export class PerformanceModule {}
