// The suite in examples/regression, and the apps that it tests.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, runIn, scratchFolder, startMatinee } from '../support/cli.ts';

const example = join(checkout, 'examples/regression');

export async function serveExample() {
  const apps = startMatinee(['0'], { bin: join(example, 'serve.js') });
  const url = await new Promise<string>((started, failed) => {
    apps.child.stdout.on('data', () => {
      const [address] = /http:\S+(?= \(admin)/.exec(apps.output()) ?? [];
      if (address) started(address);
    });
    void apps.ended.then(({ output }) => failed(new Error(output)));
  });
  return { url, close: () => (apps.child.kill(), apps.ended) };
}

/** Without the baselines and fingerprints that a run by hand may have left. */
export function copyOfTests() {
  const folder = scratchFolder();
  cpSync(join(example, 'tests'), folder.path, {
    recursive: true,
    filter: (path) => !/\.(baselines|fingerprints\.json)$/.test(path),
  });
  return folder;
}

export function runExample(folder: ReturnType<typeof copyOfTests>, url: string, ...more: string[]) {
  const flags = ['--setup', 'shared/sign-in-to-node-red.test.yaml', '--no-heal', '--no-video'];
  return runIn(folder, [...more, '--base-url', url, ...flags], {
    MATINEE_SECRET_PASSWORD: 'wire-it-up',
  });
}
