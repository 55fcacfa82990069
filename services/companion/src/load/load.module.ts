import { Module } from '@nestjs/common';
import { LoadController } from './load.controller.ts';

@Module({ controllers: [LoadController] })
export class LoadModule {}
