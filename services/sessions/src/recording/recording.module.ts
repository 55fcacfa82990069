import { Module } from '@nestjs/common';
import { CommandsModule } from '../commands/commands.module.ts';
import { StoreModule } from '../store/store.module.ts';
import { RecordingController } from './recording.controller.ts';

@Module({
  imports: [StoreModule, CommandsModule],
  controllers: [RecordingController],
})
export class RecordingModule {}
