import { Module } from '@nestjs/common';
import { CommandsModule } from '../commands/commands.module.ts';
import { SignInsModule } from '../sign-ins/sign-ins.module.ts';
import { SnapshotsModule } from '../snapshots/snapshots.module.ts';
import { TrafficModule } from '../traffic/traffic.module.ts';
import { AttemptsController } from './attempts.controller.ts';
import { SessionLauncher } from './session-launcher.ts';
import { SessionStopper } from './session-stopper.ts';
import { SessionStreams } from './session-streams.ts';
import { SessionsController } from './sessions.controller.ts';

@Module({
  imports: [CommandsModule, SignInsModule, SnapshotsModule, TrafficModule],
  controllers: [SessionsController, AttemptsController],
  providers: [SessionLauncher, SessionStopper, SessionStreams],
})
export class LiveModule {}
