import type { Result } from '@matinee/results';
import { runIn, scratchFolder } from '../support/cli.ts';

/** Runs the built `matinee run` once, with no video, and gives its results. */
export async function matineeRun(
  args: string[],
  env: Record<string, string> = {},
): Promise<Result[]> {
  using folder = scratchFolder();
  return (await runIn(folder, [...args, '--no-video'], env)).results;
}
