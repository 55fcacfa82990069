import { Module } from '@nestjs/common';
import { HealingModule } from '../healing/healing.module.ts';
import { PlansModule } from '../plans/plans.module.ts';
import { TriesModule } from '../tries/tries.module.ts';
import { AttemptsController } from './attempts.controller.ts';
import { AttemptBaselinesController } from './baselines.controller.ts';

@Module({
  imports: [TriesModule, HealingModule, PlansModule],
  controllers: [AttemptsController, AttemptBaselinesController],
})
export class AttemptsModule {}
