import { Module } from '@nestjs/common';
import { PlansModule } from '../plans/plans.module.ts';
import { QuarantineModule } from '../quarantine/quarantine.module.ts';
import { TriesModule } from '../tries/tries.module.ts';
import { PhoneOrders } from './phone-orders.ts';
import { PhoneResults } from './phone-results.ts';

@Module({
  imports: [TriesModule, QuarantineModule, PlansModule],
  providers: [PhoneOrders, PhoneResults],
})
export class PhonesModule {}
