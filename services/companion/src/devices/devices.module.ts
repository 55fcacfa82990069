import { Module } from '@nestjs/common';
import { Devices } from './devices.ts';

@Module({ providers: [Devices], exports: [Devices] })
export class DevicesModule {}
