import type { TrafficPolicy } from '@matinee/contracts';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';

/** Whether a namespace lets its devices' traffic be captured, and for how long that is kept. */
@Injectable()
export class TrafficPolicies {
  constructor(private readonly database: Database) {}

  async get(): Promise<TrafficPolicy> {
    const { captureEnabled = true, retentionDays = 0 } =
      (await this.database.trafficPolicy.findFirst()) ?? {};
    return { captureEnabled, retentionDays };
  }

  async change(data: Partial<TrafficPolicy>): Promise<TrafficPolicy> {
    await this.database.trafficPolicy.createMany({ data, skipDuplicates: true });
    await this.database.trafficPolicy.updateMany({ data });
    return this.get();
  }
}
