import { Module } from '@nestjs/common';
import { BaselinesRpc } from './baselines.rpc.ts';
import { Branches } from './branches.ts';
import { ExistingTests } from './existing-tests.ts';
import { Images } from './images.ts';
import { Statuses } from './statuses.ts';
import { Sweeper } from './sweeper.ts';

@Module({
  controllers: [BaselinesRpc],
  providers: [Branches, Images, Statuses, ExistingTests, Sweeper],
  exports: [Branches, Images, Statuses, ExistingTests],
})
export class StoreModule {}
