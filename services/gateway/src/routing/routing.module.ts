import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { OpenApiController } from './openapi.controller.ts';
import { Router } from './router.ts';

@Module({ imports: [AccessModule], controllers: [OpenApiController], providers: [Router] })
export class RoutingModule {}
