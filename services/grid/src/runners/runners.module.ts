import { Module } from '@nestjs/common';
import { RunnerRegistry } from './runner-registry.ts';
import { RunnersController } from './runners.controller.ts';

@Module({
  controllers: [RunnersController],
  providers: [RunnerRegistry],
  exports: [RunnerRegistry],
})
export class RunnersModule {}
