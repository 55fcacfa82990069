import { Module } from '@nestjs/common';
import { AudioBuffer } from './audio-buffer.ts';
import { CaptureController } from './capture.controller.ts';
import { Commands } from './commands.ts';
import { Mirror } from './mirror.ts';
import { RemoteController } from './remote.controller.ts';

@Module({
  controllers: [CaptureController, RemoteController],
  providers: [AudioBuffer, Commands, Mirror],
  exports: [AudioBuffer, Commands],
})
export class RemoteModule {}
