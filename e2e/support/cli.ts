import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const checkout = resolve(import.meta.dirname, '../..');

/** Starts the built command. `output()` is all that it has printed so far. */
export function startMatinee(
  args: string[],
  { cwd = checkout, env = {}, bin = join(checkout, 'bin/matinee.js') } = {},
) {
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...process.env, FORCE_COLOR: '0', ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  return { child, ended, output: () => output };
}

export const runMatinee = (...given: Parameters<typeof startMatinee>) =>
  startMatinee(...given).ended;

/** A temporary folder with these files. An object is written as JSON, which is also YAML. */
export function scratchFolder(files: Record<string, unknown> = {}) {
  const path = mkdtempSync(join(tmpdir(), 'matinee-test-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(path, name), isRaw ? content : JSON.stringify(content));
  }
  const remove = () => rmSync(path, { recursive: true, force: true });
  return {
    path,
    read: (name: string) => readFileSync(resolve(path, name)),
    remove,
    [Symbol.dispose]: remove,
  };
}

/** Runs `matinee run` in a scratch folder, and reads its results. */
export async function runIn(folder: ReturnType<typeof scratchFolder>, args: string[], env = {}) {
  const ending = await runMatinee(['run', ...args, '--json', 'results.json'], {
    cwd: folder.path,
    env,
  });
  if (ending.code === 2 || folder.read('results.json').length === 0) throw new Error(ending.output);
  const results = JSON.parse(folder.read('results.json').toString());
  return {
    ...ending,
    results,
    named: (name: string) => results.find((result) => result.name === name),
  };
}
