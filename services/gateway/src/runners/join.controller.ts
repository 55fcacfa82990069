import { type JoinReply, joinReplySchema } from '@matinee/contracts';
import { currentIdentity, onlyForValue, Route, Settings, Signer } from '@matinee/service-kit';
import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';

const localSchema = z.strictObject({ key: z.string().min(16).max(200) });

@Controller()
export class JoinController {
  private readonly directions: Omit<JoinReply, 'ticket'>;

  constructor(
    settings: Settings,
    private readonly signer: Signer,
  ) {
    const {
      MATINEE_GRID_PUBLIC_ADDRESS: gridAddress,
      MATINEE_GRID_TLS: tls,
      MATINEE_INNER_ADDRESSES: innerAddresses,
    } = settings.pick('MATINEE_GRID_PUBLIC_ADDRESS', 'MATINEE_GRID_TLS', 'MATINEE_INNER_ADDRESSES');
    this.directions = { gridAddress, tls, innerAddresses };
  }

  @Route('POST', '/runners/join', {
    name: 'joinGrid',
    summary: "Gives a runner the grid's address and a ticket for it",
    permission: 'join',
    reply: joinReplySchema,
  })
  async join(): Promise<JoinReply> {
    const identity = currentIdentity();
    // An admin's own token doesn't share a runner. Only a runner token made for that does.
    const global = identity.role === 'runner' && identity.global;
    return {
      ...this.directions,
      ticket: await this.signer.sign({ ...identity, role: 'runner', global }, 'grid'),
    };
  }

  @Route('POST', '/runners/join-local', {
    name: 'joinGridLocally',
    summary: 'The same, for a runner that takes only the runs that are sent to it',
    permission: 'write',
    reply: joinReplySchema,
    tool: false,
  })
  async joinLocally(
    @Body({ schema: localSchema }) { key }: z.infer<typeof localSchema>,
  ): Promise<JoinReply> {
    const runner = {
      ...currentIdentity(),
      role: 'runner',
      global: false,
      onlyFor: onlyForValue(key),
    } as const;
    return { ...this.directions, ticket: await this.signer.sign(runner, 'grid') };
  }
}
