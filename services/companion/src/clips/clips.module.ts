import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.ts';
import { ClipsController } from './clips.controller.ts';
import { Clips } from './clips.ts';

@Module({ imports: [JobsModule], controllers: [ClipsController], providers: [Clips] })
export class ClipsModule {}
