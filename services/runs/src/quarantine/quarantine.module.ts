import { Module } from '@nestjs/common';
import { QuarantinesController } from './quarantines.controller.ts';
import { Quarantines } from './quarantines.ts';

@Module({ controllers: [QuarantinesController], providers: [Quarantines], exports: [Quarantines] })
export class QuarantineModule {}
