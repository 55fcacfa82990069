import {
  type CreatedSnapshot,
  type Empty,
  type NewSnapshot,
  type SnapshotApp,
  type SnapshotData,
  type SnapshotId,
  SessionsService,
  type TrafficPolicy,
  type SignInIds,
  type SignIns as SignInStates,
} from '@matinee/contracts';
import { RpcController, type RpcMethods } from '@matinee/service-kit';
import { SignIns } from './sign-ins/sign-ins.ts';
import { Snapshots } from './snapshots/snapshots.ts';
import { TrafficPolicies } from './traffic/traffic-policies.ts';

@RpcController(SessionsService)
export class SessionsRpc implements RpcMethods<SessionsService> {
  constructor(
    private readonly signIns: SignIns,
    private readonly snapshots: Snapshots,
    private readonly trafficPolicies: TrafficPolicies,
  ) {}

  async createSnapshot({ name, app }: NewSnapshot): Promise<CreatedSnapshot> {
    return { json: JSON.stringify(await this.snapshots.create(name, app)) };
  }

  async fillSnapshot({ id, archive }: SnapshotData): Promise<Empty> {
    await this.snapshots.fill(id, archive);
    return {};
  }

  getTrafficPolicy(): Promise<TrafficPolicy> {
    return this.trafficPolicies.get();
  }

  checkSnapshot(request: SnapshotId): Promise<SnapshotApp> {
    return this.snapshots.checkSnapshot(request);
  }

  async openSnapshot({ id }: SnapshotId): Promise<SnapshotData> {
    return { id, archive: await this.snapshots.open(id) };
  }

  async getSignIns({ ids }: SignInIds): Promise<SignInStates> {
    const states = await Promise.all(
      ids.map(async (id) => [id, await this.signIns.open(id)] as const),
    );
    return { statesJson: JSON.stringify(Object.fromEntries(states)) };
  }
}
