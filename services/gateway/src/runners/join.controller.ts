import { type JoinReply, joinReplySchema } from '@matinee/contracts';
import {
  currentIdentity,
  endpointsSetting,
  hostAndPort,
  Route,
  Settings,
  Signer,
} from '@matinee/service-kit';
import { Controller } from '@nestjs/common';
import { z } from 'zod';

const joinSettings = z.object({
  MATINEE_GRID_PUBLIC_ADDRESS: hostAndPort,
  MATINEE_GRID_TLS: z.stringbool().default(false),
  MATINEE_INNER_ADDRESSES: endpointsSetting.default([]),
});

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
    } = settings.read(joinSettings);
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
}
