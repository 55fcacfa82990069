import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.ts';
import { JobsModule } from '../jobs/jobs.module.ts';
import { AudioBuffer } from './audio-buffer.ts';
import { CaptureController } from './capture.controller.ts';
import { Commands } from './commands.ts';
import { Mirror } from './mirror.ts';
import { RemoteController } from './remote.controller.ts';

@Module({
  imports: [DevicesModule, JobsModule],
  controllers: [CaptureController, RemoteController],
  providers: [AudioBuffer, Commands, Mirror],
  exports: [AudioBuffer, Commands],
})
export class RemoteModule {}
