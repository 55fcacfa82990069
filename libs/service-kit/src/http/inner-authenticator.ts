import { Injectable, type Provider } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Identity } from '../identity.ts';
import { Signer } from '../signer.ts';
import { Authenticator, identityHeader } from './server.ts';

@Injectable()
class InnerAuthenticator implements Authenticator {
  constructor(private readonly signer: Signer) {}

  identify(request: FastifyRequest): Promise<Identity> {
    return this.signer.verify(request.headers[identityHeader], 'http');
  }
}

/** For a service behind the gateway, which trusts only the identity that the gateway signed. */
export const behindGateway: Provider = { provide: Authenticator, useClass: InnerAuthenticator };
