import { Module } from '@nestjs/common';
import { RunnersModule } from '../runners/runners.module.ts';
import { Demand } from './demand.ts';
import { PoolsController } from './pools.controller.ts';

@Module({
  imports: [RunnersModule],
  controllers: [PoolsController],
  providers: [Demand],
  exports: [Demand],
})
export class PoolsModule {}
