import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import { hourMs } from '@matinee/basics';
import type * as selfsigned from 'selfsigned';

// Loaded late, because most runs need no certificate.
const generate: typeof selfsigned.generate = async (...given) =>
  (await import('selfsigned')).generate(...given);

let selfSigned: Promise<SecureContext> | undefined;

/** For a browser that ignores certificate errors, because its proxy checks certificates in its place. */
export const selfSignedContext = (): Promise<SecureContext> =>
  (selfSigned ??= generate([{ name: 'commonName', value: 'Matinee proxy' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  }).then(({ cert, private: key }) => createSecureContext({ cert, key })));

/** A certificate authority for one run. Its key never leaves memory, so trusting it ends with the run. */
export async function makeAuthority(): Promise<{
  pem: string;
  contextFor: (host: string) => Promise<SecureContext>;
}> {
  const common = {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - hourMs),
    notAfterDate: new Date(Date.now() + 24 * hourMs),
  } as const;
  const { cert: pem, private: key } = await generate(
    [{ name: 'commonName', value: 'Matinee, for one run' }],
    {
      ...common,
      extensions: [
        { name: 'basicConstraints', cA: true, critical: true },
        { name: 'keyUsage', keyCertSign: true, critical: true },
      ],
    },
  );
  const contexts = new Map<string, Promise<SecureContext>>();
  async function sign(host: string): Promise<SecureContext> {
    const altNames = [
      isIP(host) ? { type: 7 as const, ip: host } : { type: 2 as const, value: host },
    ];
    const leaf = await generate([{ name: 'commonName', value: host.slice(0, 64) }], {
      ...common,
      ca: { key, cert: pem },
      extensions: [
        { name: 'subjectAltName', altNames },
        { name: 'extKeyUsage', serverAuth: true },
      ],
    });
    return createSecureContext({ cert: leaf.cert, key: leaf.private });
  }
  return {
    pem,
    contextFor(host) {
      const context = contexts.get(host) ?? sign(host);
      contexts.set(host, context);
      return context;
    },
  };
}
