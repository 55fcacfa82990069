import { Module } from '@nestjs/common';
import { StudioController } from './studio.controller.ts';

@Module({ controllers: [StudioController] })
export class StudioModule {}
