import type { TrafficPolicy } from '@matinee/contracts';
import { Route } from '@matinee/service-kit';
import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import { TrafficPolicies } from './traffic-policies.ts';

const policySchema = z.strictObject({
  captureEnabled: z.boolean().describe("Whether runs and sessions may capture a device's traffic."),
  retentionDays: z
    .int()
    .min(0)
    .max(365)
    .describe('0 keeps it as long as the rest of the evidence.'),
});

@Controller()
export class TrafficPoliciesController {
  constructor(private readonly policies: TrafficPolicies) {}

  @Route('GET', '/ui-tests/traffic-policy', {
    name: 'getTrafficPolicy',
    summary: "Reads the namespace's rules for the traffic of devices",
    permission: 'read',
    reply: policySchema,
    tool: { name: 'ui_traffic_policy_get', set: 'android' },
  })
  get(): Promise<TrafficPolicy> {
    return this.policies.get();
  }

  @Route('PUT', '/ui-tests/traffic-policy', {
    name: 'setTrafficPolicy',
    summary: 'Changes those rules. A field that is left out keeps its value',
    permission: 'write',
    reply: policySchema,
    tool: { name: 'ui_traffic_policy_set', set: 'android' },
  })
  change(
    @Body({ schema: policySchema.partial() }) change: Partial<TrafficPolicy>,
  ): Promise<TrafficPolicy> {
    return this.policies.change(change);
  }
}
