import { Module } from '@nestjs/common';
import { ClipsController } from './clips.controller.ts';
import { Clips } from './clips.ts';

@Module({ controllers: [ClipsController], providers: [Clips] })
export class ClipsModule {}
