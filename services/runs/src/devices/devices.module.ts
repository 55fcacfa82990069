import { Module } from '@nestjs/common';
import { SubmittingModule } from '../submitting/submitting.module.ts';
import { DevicesController } from './devices.controller.ts';
import { TrafficExpiry } from './traffic-expiry.ts';

@Module({
  imports: [SubmittingModule],
  controllers: [DevicesController],
  providers: [TrafficExpiry],
})
export class DevicesModule {}
