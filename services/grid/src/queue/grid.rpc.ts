import {
  type Empty,
  type Explanations,
  GridService,
  type JobIds,
  type SubmitRequest,
} from '@matinee/contracts';
import { RpcController, type RpcMethods } from '@matinee/service-kit';
import { Queue } from './queue.ts';
import { Waiting } from './waiting.ts';

@RpcController(GridService)
export class GridRpc implements RpcMethods<GridService> {
  constructor(
    private readonly queue: Queue,
    private readonly waiting: Waiting,
  ) {}

  async submit({ jobs }: SubmitRequest): Promise<Empty> {
    await this.queue.submit(jobs);
    return {};
  }

  async cancel({ ids }: JobIds): Promise<Empty> {
    await this.queue.cancel(ids);
    return {};
  }

  async explain({ ids }: JobIds): Promise<Explanations> {
    return { jobs: await this.waiting.explain(ids) };
  }
}
