import { Module } from '@nestjs/common';
import { SecretsController } from './secrets.controller.ts';
import { Secrets } from './secrets.ts';

@Module({ controllers: [SecretsController], providers: [Secrets], exports: [Secrets] })
export class SecretsModule {}
