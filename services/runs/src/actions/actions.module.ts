import { Module } from '@nestjs/common';
import { PlansModule } from '../plans/plans.module.ts';
import { ReadingModule } from '../reading/reading.module.ts';
import { SubmittingModule } from '../submitting/submitting.module.ts';
import { TriesModule } from '../tries/tries.module.ts';
import { ActionsController } from './actions.controller.ts';
import { Reruns } from './reruns.ts';

@Module({
  imports: [TriesModule, SubmittingModule, ReadingModule, PlansModule],
  controllers: [ActionsController],
  providers: [Reruns],
})
export class ActionsModule {}
