import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.ts';
import { JobsModule } from '../jobs/jobs.module.ts';
import { RemoteModule } from '../remote/remote.module.ts';
import { CompanionRpc } from './companion.rpc.ts';
import { RunsController } from './runs.controller.ts';
import { Scenarios } from './scenarios.ts';

@Module({
  imports: [DevicesModule, JobsModule, RemoteModule],
  controllers: [RunsController, CompanionRpc],
  providers: [Scenarios],
})
export class RunsModule {}
