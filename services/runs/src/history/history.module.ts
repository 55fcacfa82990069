import { Module } from '@nestjs/common';
import { Failures } from './failures.ts';
import { RunsRpc } from './runs.rpc.ts';

@Module({ controllers: [RunsRpc], providers: [Failures], exports: [Failures] })
export class HistoryModule {}
