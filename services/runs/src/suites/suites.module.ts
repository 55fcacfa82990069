import { Module } from '@nestjs/common';
import { PlansModule } from '../plans/plans.module.ts';
import { QuarantineModule } from '../quarantine/quarantine.module.ts';
import { TriesModule } from '../tries/tries.module.ts';
import { SuiteScreens } from './screens.ts';
import { Shards } from './shards.ts';
import { SuiteResults } from './suite-results.ts';
import { SuitesController } from './suites.controller.ts';

@Module({
  imports: [TriesModule, QuarantineModule, PlansModule],
  controllers: [SuitesController],
  providers: [Shards, SuiteResults, SuiteScreens],
})
export class SuitesModule {}
