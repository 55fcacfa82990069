import {
  CompanionService,
  type Empty,
  type PhoneJob,
  type PhoneRunOrder,
  type PhoneRunState,
  testCodec,
} from '@matinee/contracts';
import { isFinished, type RunEvent } from '@matinee/results';
import { RpcController, type RpcMethods } from '@matinee/service-kit';
import { Database } from '../database.ts';
import { Devices } from '../devices/devices.ts';
import type { Job } from '../generated/client.ts';
import { Jobs } from '../jobs/jobs.ts';
import { outlineOf } from '../jobs/outline.ts';
import { resultOf } from '../jobs/results.ts';
import { Scenarios } from './scenarios.ts';
import { stepEvents } from './verdict.ts';

function eventsOf(job: Job): RunEvent[] | undefined {
  const { status, startedAt, finishedAt } = job;
  if (!isFinished(status)) return undefined;
  const result = resultOf(job);
  const durationMs =
    startedAt && finishedAt ? finishedAt.getTime() - startedAt.getTime() : undefined;
  return [
    ...stepEvents(outlineOf(job).steps ?? [], result),
    { type: 'run-finished', status, error: result.error, durationMs },
  ];
}

@RpcController(CompanionService)
export class CompanionRpc implements RpcMethods<CompanionService> {
  constructor(
    private readonly database: Database,
    private readonly devices: Devices,
    private readonly jobs: Jobs,
    private readonly scenarios: Scenarios,
  ) {}

  async queuePhoneRun({
    tryId: id,
    runId,
    phoneId,
    testJson,
    seed,
  }: PhoneRunOrder): Promise<Empty> {
    if ((await this.database.job.count({ where: { id } })) > 0) return {};
    const phone = await this.devices.able(phoneId, 'scenario');
    await this.scenarios.queue(phone, { id, runId, test: testCodec.decode(testJson), seed });
    return {};
  }

  async cancelPhoneRun({ id }: PhoneJob): Promise<Empty> {
    const job = await this.database.job.findFirst({ where: { id, queue: 'run' } });
    if (job) await this.scenarios.cancel(job);
    return {};
  }

  async readPhoneRun({ id }: PhoneJob): Promise<PhoneRunState> {
    const job = await this.jobs.awaited(id, ['run'], 0);
    const [events, { origin }] = [eventsOf(job), outlineOf(job)];
    return {
      phoneId: job.deviceId,
      phoneName: job.deviceName,
      createdBy: job.createdBy,
      hasStarted: job.startedAt !== null,
      eventsJson: events && JSON.stringify(events),
      originJson: origin && JSON.stringify(origin),
    };
  }
}
