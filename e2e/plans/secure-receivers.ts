import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { generate } from 'selfsigned';
import { SMTPServer } from 'smtp-server';
import { scratchFolder } from '../platform/support/processes.ts';

/** A mail server that wants STARTTLS and a password. */
export async function serveMail(tls: { key: string; cert: string }) {
  const received = [];
  const server = new SMTPServer({
    ...tls,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onData(stream, { envelope }, done) {
      void buffer(stream).then(async (raw) => {
        const envelopeTo = envelope.rcptTo.map(({ address }) => address);
        received.push({ ...(await PostalMime.parse(raw)), envelopeTo });
        done();
      });
    },
  });
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `smtp://matinee:p%40ss@localhost:${server.server.address().port}`,
    received,
    close: () => server.close(),
  };
}

/** `trusted` is a file for NODE_EXTRA_CA_CERTS. */
export async function certificateForLocalhost() {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'localhost' }], {
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }],
  });
  const trusted = join(scratchFolder(), 'trusted.pem');
  writeFileSync(trusted, cert);
  return { key, cert, trusted };
}
