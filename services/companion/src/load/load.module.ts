import { Module } from '@nestjs/common';
import { LoadTests } from './load-tests.ts';
import { LoadController } from './load.controller.ts';

@Module({ controllers: [LoadController], providers: [LoadTests] })
export class LoadModule {}
