import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Transform } from 'node:stream';

const oneWayMs = 20;
const bytesPerMs = 12_500;

/** All connections in one direction share a line, and each chunk waits for its turn on it. */
function delayed(line) {
  let last = Promise.resolve();
  const after = (bytes, deliver) => {
    line.freeAt = Math.max(line.freeAt, performance.now()) + bytes / bytesPerMs;
    const waitMs = line.freeAt + oneWayMs - performance.now();
    last = Promise.all([last, new Promise((due) => setTimeout(due, waitMs))]).then(deliver);
  };
  return new Transform({
    transform(chunk, _encoding, next) {
      after(chunk.length, () => this.push(chunk));
      next();
    },
    flush: (done) => after(0, () => done()),
  });
}

/** Puts an app 40 ms and 100 Mbit/s away, as a staging server is. */
export async function behindSlowLink(app) {
  const [up, down] = [{ freeAt: 0 }, { freeAt: 0 }];
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: '127.0.0.1', port: new URL(app.url).port, noDelay: true });
    near
      .on('error', () => far.destroy())
      .pipe(delayed(up))
      .pipe(far);
    far
      .on('error', () => near.destroy())
      .pipe(delayed(down))
      .pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => (server.close(), app.close()),
  };
}
