import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { appiumInstall } from '@matinee/drivers';
import which from 'which';
import type { Machine } from './install-commands.ts';

export const runnable = (name: string | undefined): string | undefined =>
  name && (which.sync(name, { nothrow: true }) ?? undefined);

export function thisMachine(): Machine {
  const { version } = createRequire(import.meta.url)('playwright-core/package.json') as {
    version: string;
  };
  return {
    manager: runnable('apt-get') ? 'apt' : runnable('brew') ? 'brew' : undefined,
    isDebian:
      existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8')),
    isRoot: process.getuid?.() === 0,
    hasSystemd: existsSync('/run/systemd/system'),
    playwright: `npx --yes playwright-core@${version}`,
    appium: appiumInstall,
  };
}
