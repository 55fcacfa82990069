import { Module } from '@nestjs/common';
import { CrashesController } from './crashes.controller.ts';
import { Expiry } from './expiry.ts';
import { OutcomesController } from './outcomes.controller.ts';
import { UsageController } from './usage.controller.ts';

@Module({
  controllers: [CrashesController, OutcomesController, UsageController],
  providers: [Expiry],
})
export class ReportsModule {}
