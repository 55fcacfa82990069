import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.ts';
import { Attachments } from './attachments.ts';
import { Bridges } from './bridges.ts';
import { RelayController } from './relay.controller.ts';

@Module({
  imports: [DevicesModule],
  controllers: [RelayController],
  providers: [Attachments, Bridges],
})
export class RelayModule {}
