import {
  type Authenticator,
  conflict,
  forbidden,
  type Identity,
  identityHeader,
  notFound,
  Postgres,
  Refusal,
  sha256,
  Signer,
} from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Devices } from '../devices/devices.ts';
import type { Device } from '../generated/client.ts';
import { PairingWindow } from '../pairing/pairing-window.ts';

// Most requests find a fresh `seenAt`, and write nothing.
const findSql = `
  WITH seen AS (
    UPDATE devices SET "seenAt" = now() WHERE "tokenHash" = $1 AND "seenAt" < now() - make_interval(secs => $2)
  )
  SELECT id, namespace, name, present FROM devices WHERE "tokenHash" = $1`;

export const revoked = (): Refusal =>
  new Refusal(401, 'unauthenticated', "This needs a paired phone's own token");
export const helloNeeded = (): Refusal =>
  conflict('hello_needed', 'The phone has left, or has aged out. Say hello again.');

/** A phone's routes take its own token and no other. The rest take what the gateway signed. */
@Injectable()
export class DeviceAuthenticator implements Authenticator {
  constructor(
    private readonly postgres: Postgres,
    private readonly signer: Signer,
    private readonly devices: Devices,
    private readonly window: PairingWindow,
  ) {}

  identify(request: FastifyRequest): Promise<Identity> {
    if (request.routeOptions.config.rules?.permission === 'device') return this.phoneOf(request);
    if (this.window.carries(request.raw.socket)) throw notFound('route');
    return this.signer.verify(request.headers[identityHeader], 'http');
  }

  private async phoneOf({ headers, params, routeOptions }: FastifyRequest): Promise<Identity> {
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
    const { rows } = await this.postgres.pool.query<
      Pick<Device, 'id' | 'namespace' | 'name' | 'present'>
    >({ name: 'phone', text: findSql, values: [sha256(token), this.devices.presenceMs / 6000] });
    const [device] = rows;
    if (!device) throw revoked();
    if (Reflect.get(Object(params), 'id') !== device.id)
      throw forbidden("A phone's token acts only as that phone");
    if (!device.present && !/\/(hello|goodbye)$/.test(routeOptions.url ?? '')) throw helloNeeded();
    return { name: device.name, namespace: device.namespace, role: 'device' };
  }
}
