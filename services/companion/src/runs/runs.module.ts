import { Module } from '@nestjs/common';
import { RemoteModule } from '../remote/remote.module.ts';
import { CompanionRpc } from './companion.rpc.ts';
import { RunsController } from './runs.controller.ts';
import { Scenarios } from './scenarios.ts';

@Module({
  imports: [RemoteModule],
  controllers: [RunsController, CompanionRpc],
  providers: [Scenarios],
})
export class RunsModule {}
