import { Module } from '@nestjs/common';
import { SubmittingModule } from '../submitting/submitting.module.ts';
import { TriesModule } from '../tries/tries.module.ts';
import { HubSessions } from './hub-sessions.ts';
import { HubController } from './hub.controller.ts';
import { SessionRelay } from './session-relay.ts';

@Module({
  imports: [SubmittingModule, TriesModule],
  controllers: [HubController],
  providers: [HubSessions, SessionRelay],
})
export class HubModule {}
