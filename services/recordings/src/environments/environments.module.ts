import { Module } from '@nestjs/common';
import { EnvironmentsController } from './environments.controller.ts';
import { Environments } from './environments.ts';

@Module({
  controllers: [EnvironmentsController],
  providers: [Environments],
  exports: [Environments],
})
export class EnvironmentsModule {}
