import { Module } from '@nestjs/common';
import { SignInsController } from './sign-ins.controller.ts';
import { SignIns } from './sign-ins.ts';

@Module({ controllers: [SignInsController], providers: [SignIns], exports: [SignIns] })
export class SignInsModule {}
