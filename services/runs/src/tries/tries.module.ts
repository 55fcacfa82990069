import { Module } from '@nestjs/common';
import { GridOrders } from './grid-orders.ts';
import { Transitions } from './transitions.ts';
import { Verdicts } from './verdicts.ts';

@Module({
  providers: [GridOrders, Transitions, Verdicts],
  exports: [GridOrders, Transitions, Verdicts],
})
export class TriesModule {}
