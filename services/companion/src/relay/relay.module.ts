import { Module } from '@nestjs/common';
import { Attachments } from './attachments.ts';
import { Bridges } from './bridges.ts';
import { RelayController } from './relay.controller.ts';

@Module({ controllers: [RelayController], providers: [Attachments, Bridges] })
export class RelayModule {}
