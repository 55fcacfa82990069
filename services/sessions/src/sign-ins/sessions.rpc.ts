import { SessionsService, type SignInIds, type SignIns as SignInStates } from '@matinee/contracts';
import { RpcController, type RpcMethods } from '@matinee/service-kit';
import { SignIns } from './sign-ins.ts';

@RpcController(SessionsService)
export class SessionsRpc implements RpcMethods<SessionsService> {
  constructor(private readonly signIns: SignIns) {}

  async getSignIns({ ids }: SignInIds): Promise<SignInStates> {
    const states = await Promise.all(
      ids.map(async (id) => [id, await this.signIns.open(id)] as const),
    );
    return { statesJson: JSON.stringify(Object.fromEntries(states)) };
  }
}
