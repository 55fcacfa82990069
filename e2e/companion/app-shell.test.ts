import { execFileSync } from 'node:child_process';
import { lacks } from '@matinee/testing/programs';
import { expect, test } from 'vitest';
import { lacksJava, make } from './app-build.ts';

const cannotBuild = lacksJava() || lacks('aapt2');

test.skipIf(cannotBuild)(
  'the core’s unit tests, and the shell’s under Robolectric, pass',
  async () => expect(await make('test')).toMatch(/^OK \(\d\d+ tests\)/m),
  600_000,
);

// Dexing takes as long as all the other tests of the app.
test.skipIf(cannotBuild || !process.env.MATINEE_TEST_COMPANION_APK)(
  'the APK builds, with its code and a signature',
  async () => {
    const apk = await make('apk');
    expect(String(execFileSync('apksigner', ['verify', '-v', apk]))).toContain('Verifies');
    expect(String(execFileSync('aapt2', ['dump', 'badging', apk]))).toContain(
      "launchable-activity: name='dev.matinee.companion.MainActivity'",
    );
    expect(String(execFileSync('jar', ['tf', apk]))).toContain('classes.dex');
  },
  600_000,
);
