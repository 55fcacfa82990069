import { Module } from '@nestjs/common';
import { TraceOrigin } from './trace-origin.ts';
import { TracesController } from './traces.controller.ts';

@Module({ controllers: [TracesController], providers: [TraceOrigin] })
export class TracesModule {}
