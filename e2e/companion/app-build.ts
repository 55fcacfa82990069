import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { lacks } from '@matinee/testing/programs';
import { root } from '../platform/support/processes.ts';

/** Whether the Android app can't be built here. Its jars are too large to fetch unasked. */
export function lacksJava() {
  if (lacks('javac')) return true;
  if (existsSync(join(root, '.cache/companion/jars/pom.xml'))) return false;
  const reason = 'The Android app’s jars are missing: run apps/companion/make jars.';
  if (process.env.MATINEE_TEST_REQUIRE_PROGRAMS === '1') throw new Error(reason);
  console.warn(`Skipping its tests. ${reason}`);
  return true;
}

/** Gives what the target printed. */
export async function make(target: string) {
  const { stdout } = await promisify(execFile)(join(root, 'apps/companion/make'), [target]).catch(
    (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
  );
  return stdout.trim();
}
