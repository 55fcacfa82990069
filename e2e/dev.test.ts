import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { apiAt } from '@matinee/testing/api';
import getPort, { portNumbers } from 'get-port';
import { expect, onTestFailed, onTestFinished, test } from 'vitest';
import { serveApp } from './platform/support/app.ts';
import {
  descendantsOf,
  launch,
  root,
  scratchFolder,
  stillAlive,
} from './platform/support/processes.ts';

test(
  'npm run dev runs a test, and restarts only the service whose source changes',
  { timeout: 300_000 },
  async () => {
    // Below the ports that the system lends, as the gateway takes a while to listen.
    const port = await getPort({ port: portNumbers(19_000, 19_999) });
    const [app, data] = [await serveApp(), scratchFolder()];
    const script = ['--import', '@oxc-node/core/register', 'scripts/dev.js'];
    const dev = launch([...script, '--port', String(port), '--data', data], {}, root);
    onTestFinished(async () => {
      await dev.stop();
      app.close();
      rmSync(data, { recursive: true, force: true });
    });
    const [, token] = await dev.printed(/the token (\S+)\n/);
    const starts = () =>
      [...dev.output().matchAll(/"service":"(\w+)".*"Listening"/g)].map(([, name]) => name);
    onTestFailed(() => console.error(dev.output()));
    await expect.poll(starts, { timeout: 200_000 }).toHaveLength(10);

    utimesSync(join(root, 'services/baselines/src/database.ts'), new Date(), new Date());
    await expect.poll(() => starts().slice(10)).toContain('baselines');
    const api = apiAt(`http://127.0.0.1:${port}`, token);
    expect(await api.run({ steps: [{ type: 'goto', url: app.url }] })).toMatchObject({
      status: 'passed',
    });
    expect(new Set(starts().slice(10))).toEqual(new Set(['baselines']));

    const processes = descendantsOf(dev.child.pid);
    expect(await dev.stop()).toMatchObject({ code: 0 });
    await expect.poll(() => stillAlive(processes)).toEqual([]);
  },
);
