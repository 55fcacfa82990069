import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.ts';
import { JobsModule } from '../jobs/jobs.module.ts';
import { InstallsController } from './installs.controller.ts';

@Module({ imports: [DevicesModule, JobsModule], controllers: [InstallsController] })
export class InstallsModule {}
