import { Module } from '@nestjs/common';
import { TrafficPoliciesController } from './traffic-policies.controller.ts';
import { TrafficPolicies } from './traffic-policies.ts';

@Module({
  controllers: [TrafficPoliciesController],
  providers: [TrafficPolicies],
  exports: [TrafficPolicies],
})
export class TrafficModule {}
