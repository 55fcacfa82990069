import { Module } from '@nestjs/common';
import { CommandsModule } from '../commands/commands.module.ts';
import { RecordingController } from './recording.controller.ts';

@Module({ imports: [CommandsModule], controllers: [RecordingController] })
export class RecordingModule {}
