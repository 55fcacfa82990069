import { Module } from '@nestjs/common';
import { RunnersModule } from '../runners/runners.module.ts';
import { DeviceLeasesController } from './device-leases.controller.ts';
import { DeviceLeases } from './device-leases.ts';

@Module({
  imports: [RunnersModule],
  controllers: [DeviceLeasesController],
  providers: [DeviceLeases],
  exports: [DeviceLeases],
})
export class DevicesModule {}
