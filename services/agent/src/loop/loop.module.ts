import { Module } from '@nestjs/common';
import { AgentSessions } from './agent-sessions.ts';

@Module({ providers: [AgentSessions], exports: [AgentSessions] })
export class LoopModule {}
