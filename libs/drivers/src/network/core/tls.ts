import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import {
  connect,
  createSecureContext,
  rootCertificates,
  type SecureContext,
  TLSSocket,
} from 'node:tls';
import { messageOf } from '@matinee/basics';
import type { HttpSettings } from '@matinee/steps';

const ALPNProtocols = ['http/1.1'];
let standIn: Promise<SecureContext> | undefined;

/** The relay's own certificate. Only a browser context that talks to a relay ever accepts it. */
async function makeStandIn(): Promise<SecureContext> {
  const { generate } = await import('selfsigned');
  const name = [{ name: 'commonName', value: 'Matinee relay' }];
  const { cert, private: key } = await generate(name, { keyType: 'ec', algorithm: 'sha256' });
  return createSecureContext({ cert, key });
}

function readable<Value>(setting: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Error(`http.${setting} can't be read as PEM text: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** Both ends of a TLS connection that the relay opens up. */
export class TlsEnds {
  private readonly anonymous: SecureContext;
  private readonly identified: SecureContext;

  constructor(private readonly http: HttpSettings) {
    const { ca, clientCert } = http;
    if (ca !== undefined) readable('ca', () => new X509Certificate(ca));
    const trust =
      ca === undefined ? {} : { ca: [...rootCertificates, ca], allowPartialTrustChain: true };
    this.anonymous = createSecureContext(trust);
    this.identified = clientCert
      ? readable('clientCert', () => createSecureContext({ ...trust, ...clientCert }))
      : this.anonymous;
  }

  async toServer(socket: Socket, host: string, showClientCert: boolean): Promise<TLSSocket> {
    const secure = connect({
      socket,
      host,
      servername: isIP(host) ? undefined : host,
      secureContext: showClientCert ? this.identified : this.anonymous,
      rejectUnauthorized: !this.http.ignoreTlsErrors,
      ALPNProtocols,
    });
    await once(secure, 'secureConnect');
    return secure;
  }

  async toBrowser(socket: Socket): Promise<TLSSocket> {
    const secureContext = await (standIn ??= makeStandIn());
    return new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols });
  }
}
