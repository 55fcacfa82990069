import { Module } from '@nestjs/common';
import { SubmittingModule } from '../submitting/submitting.module.ts';
import { PerformanceController } from './performance.controller.ts';

@Module({ imports: [SubmittingModule], controllers: [PerformanceController] })
export class PerformanceModule {}
