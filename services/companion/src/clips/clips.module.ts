import { Module } from '@nestjs/common';
import { ClipsController } from './clips.controller.ts';

@Module({ controllers: [ClipsController] })
export class ClipsModule {}
