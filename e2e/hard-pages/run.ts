import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Result } from '@matinee/results';

const cli = join(import.meta.dirname, '../../bin/matinee.js');

/** Runs the built `matinee run` once, and gives its results. */
export async function matineeRun(
  args: string[],
  env: Record<string, string> = {},
): Promise<Result[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'matinee-run-'));
  const json = join(scratch, 'results.json');
  try {
    const options = ['--no-video', '--json', json, '--output', join(scratch, 'evidence')];
    const child = spawn(process.execPath, [cli, 'run', ...args, ...options], {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const [errors] = await Promise.all([text(child.stderr), once(child, 'close')]);
    if (!existsSync(json)) throw new Error(`matinee run wrote no results:\n${errors}`);
    return JSON.parse(readFileSync(json, 'utf8'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
