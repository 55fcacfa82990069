import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.ts';
import { JobsModule } from '../jobs/jobs.module.ts';
import { LoadTests } from './load-tests.ts';
import { LoadController } from './load.controller.ts';

@Module({
  imports: [DevicesModule, JobsModule],
  controllers: [LoadController],
  providers: [LoadTests],
})
export class LoadModule {}
