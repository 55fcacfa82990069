import { type JoinReply, joinReplySchema } from '@matinee/contracts';
import { currentIdentity, Route, Settings, Signer } from '@matinee/service-kit';
import { Controller } from '@nestjs/common';
import { z } from 'zod';

const hostAndPort = z.string().regex(/^\S*:\d+$/, 'must look like host:port');
const joinSettings = z.object({
  MATINEE_GRID_PUBLIC_ADDRESS: hostAndPort,
  MATINEE_GRID_TLS: z.stringbool().default(false),
  MATINEE_INNER_ADDRESSES: z
    .string()
    .transform((list) => list.split(','))
    .pipe(z.array(hostAndPort))
    .default([]),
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
      MATINEE_INNER_ADDRESSES: inner,
    } = settings.read(joinSettings);
    const innerAddresses = inner.map((address) => {
      const colon = address.lastIndexOf(':');
      return { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
    });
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
