import { Module } from '@nestjs/common';
import { JoinController } from './join.controller.ts';

@Module({ controllers: [JoinController] })
export class RunnersModule {}
