import { subtle, type webcrypto } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { jwtVerify, SignJWT } from 'jose';
import { Refusal } from './errors.ts';
import type { Identity } from './identity.ts';
import { Settings } from './settings.ts';

// Each audience has its own tokens, so that what a runner holds opens no inner port.
const lifetimes = { http: '2m', rpc: '2m', grid: '2m', attempt: '7d', trace: '10m', socket: '1d' };
export type Audience = keyof typeof lifetimes;

/** Signs identities with the key that the services share. */
@Injectable()
export class Signer {
  private readonly key: Promise<webcrypto.CryptoKey>;

  constructor(settings: Settings) {
    const secret = Buffer.from(settings.get('MATINEE_SERVICE_KEY'));
    this.key = subtle.importKey('raw', secret, { name: 'HMAC', hash: 'SHA-256' }, false, [
      'sign',
      'verify',
    ]);
  }

  /** A subject narrows the token to one thing, which `verify` is then asked for. */
  async sign(identity: Identity, audience: Audience, subject?: string): Promise<string> {
    return new SignJWT({ identity, sub: subject })
      .setProtectedHeader({ alg: 'HS256' })
      .setAudience(audience)
      .setExpirationTime(lifetimes[audience])
      .sign(await this.key);
  }

  async verify(token: unknown, audience: Audience, subject?: string): Promise<Identity> {
    try {
      const { payload } = await jwtVerify<{ identity: Identity }>(String(token), await this.key, {
        audience,
        subject,
        algorithms: ['HS256'],
      });
      return payload.identity;
    } catch {
      throw new Refusal(401, 'unauthenticated', 'The token is missing, wrong or expired');
    }
  }
}
