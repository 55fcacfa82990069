import { Module } from '@nestjs/common';
import { PlansModule } from '../plans/plans.module.ts';
import { Scheduler } from './scheduler.ts';
import { SchedulesController } from './schedules.controller.ts';

@Module({ imports: [PlansModule], controllers: [SchedulesController], providers: [Scheduler] })
export class SchedulesModule {}
