import { Module } from '@nestjs/common';
import { InstallsController } from './installs.controller.ts';

@Module({ controllers: [InstallsController] })
export class InstallsModule {}
