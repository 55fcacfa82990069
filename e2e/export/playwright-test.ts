import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { findChromium } from '@matinee/drivers';

const modules = resolve(import.meta.dirname, '../../node_modules');
/** More would take gigabytes. */
const checkedAtOnce = 30;

/**
 * Runs exported files under Playwright Test, and gives each test's outcome by its title.
 * Playwright starts a new browser after each failure that it wasn't told of, so `failing` saves time.
 */
export async function runExported(
  files: Record<string, string>,
  env: Record<string, string>,
  failing: string[] = [],
) {
  const folder = await mkdtemp(join(tmpdir(), 'matinee-export-'));
  try {
    const config = {
      // Most of a test's time is spent waiting.
      workers: 3,
      globalTimeout: 3_000_000,
      reporter: [['json', { outputFile: 'report.json' }]],
      use: { launchOptions: { executablePath: findChromium() } },
    };
    await symlink(modules, join(folder, 'node_modules'));
    await writeFile(
      join(folder, 'playwright.config.mjs'),
      `export default ${JSON.stringify(config)}`,
    );
    for (const [name, code] of Object.entries(files))
      await writeFile(
        join(folder, `${name}.spec.ts`),
        failing.includes(name) ? `${code}\ntest.fail();\n` : code,
      );

    const run = (program: string, ...given: string[]) =>
      promisify(execFile)(process.execPath, [join(modules, program), ...given], {
        cwd: folder,
        maxBuffer: 100_000_000,
        env: { ...process.env, ...env, NO_COLOR: '1' },
      }).catch((failure) => failure);
    const strict = ['--noEmit', '--strict', '--skipLibCheck', '--types', 'node'];
    async function typeErrorsIn(names: string[]): Promise<string> {
      if (names.length === 0) return '';
      const specs = names.slice(0, checkedAtOnce).map((name) => `${name}.spec.ts`);
      const { stdout, stderr } = await run('typescript/bin/tsc', ...strict, ...specs);
      return stdout + stderr + (await typeErrorsIn(names.slice(checkedAtOnce)));
    }
    // Files with the same helpers call them in the same ways, so one of them is checked.
    const byHelpers = new Map(
      Object.entries(files).map(([name, code]) => [
        code.split('// The rest of this file')[1] ?? name,
        name,
      ]),
    );
    const [typeErrors] = await Promise.all([
      typeErrorsIn([...byHelpers.values()]),
      run('@playwright/test/cli.js', 'test'),
    ]);

    const report = JSON.parse(await readFile(join(folder, 'report.json'), 'utf8'));
    if (report.errors.length > 0) throw new Error(report.errors[0].message);
    const outcomes: Record<string, { verdict: string; error?: string }> = {};
    const annotations: Record<string, string[]> = {};
    for (const { title, tests } of report.suites.flatMap((suite) => suite.specs)) {
      annotations[title] = tests[0].annotations.map((each) => `${each.type}: ${each.description}`);
      outcomes[title] = {
        verdict: tests[0].results[0].status === 'passed' ? 'passed' : 'failed',
        error: tests[0].results[0].error?.message,
      };
    }
    return { outcomes, annotations, typeErrors };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
