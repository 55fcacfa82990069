import {
  type CancelRequest,
  type Empty,
  type Explanations,
  GridService,
  type HeldDevice,
  type JobIds,
  type LeaseId,
  type ReserveRequest,
  type SubmitRequest,
  type WorkerJobs,
  type WorkerReport,
} from '@matinee/contracts';
import { RpcController, type RpcMethods } from '@matinee/service-kit';
import { DeviceLeases } from '../devices/device-leases.ts';
import { AgentWorkers } from './agent-workers.ts';
import { Queue } from './queue.ts';
import { WaitingJobs } from './waiting-jobs.ts';

@RpcController(GridService)
export class GridRpc implements RpcMethods<GridService> {
  constructor(
    private readonly queue: Queue,
    private readonly waiting: WaitingJobs,
    private readonly agentWorkers: AgentWorkers,
    private readonly deviceLeases: DeviceLeases,
  ) {}

  async submit({ jobs }: SubmitRequest): Promise<Empty> {
    await this.queue.submit(jobs);
    return {};
  }

  async cancel({ ids, endedIds }: CancelRequest): Promise<Empty> {
    await this.queue.cancel(ids, endedIds);
    return {};
  }

  work(report: WorkerReport): Promise<WorkerJobs> {
    return this.agentWorkers.heartbeat(report);
  }

  reserveDevice(request: ReserveRequest): Promise<HeldDevice> {
    return this.deviceLeases.reserve(request);
  }

  useDeviceLease({ id }: LeaseId): Promise<HeldDevice> {
    return this.deviceLeases.use(id);
  }

  async releaseDevice({ id }: LeaseId): Promise<Empty> {
    await this.deviceLeases.release(id);
    return {};
  }

  async explain({ ids }: JobIds): Promise<Explanations> {
    return { jobs: await this.waiting.explain(ids) };
  }
}
