import { Module } from '@nestjs/common';
import { EnvironmentsController } from './environments.controller.ts';

@Module({ controllers: [EnvironmentsController] })
export class EnvironmentsModule {}
