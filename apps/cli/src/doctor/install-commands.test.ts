import { expect, test } from 'vitest';
import { installCommands } from './install-commands.ts';

const debian = {
  manager: 'apt',
  isDebian: true,
  isRoot: false,
  hasSystemd: true,
  playwright: 'pw',
  appium: { from: '/opt/pins', to: "/home/o'neil/my appium" },
} as const;
const install = 'env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends';

test('stops only the services that it installed', () => {
  expect(installCommands(['nats', 'chromium'], debian)).toEqual([
    'sudo apt-get update',
    `sudo ${install} nats-server chromium-headless-shell fonts-liberation`,
    'sudo systemctl disable --now nats-server',
  ]);
  expect(installCommands(['postgres'], { ...debian, isRoot: true, hasSystemd: false })).toEqual([
    'apt-get update',
    `${install} postgresql`,
    'service postgresql stop',
    'update-rc.d postgresql disable',
  ]);
});

test("takes Playwright's browser where the system has no headless shell", () => {
  expect(installCommands(['chromium'], { ...debian, isDebian: false })).toEqual([
    'pw install --with-deps chromium-headless-shell',
  ]);
  expect(installCommands(['postgres', 'chromium'], { ...debian, manager: 'brew' })).toEqual([
    'brew install postgresql@17',
    'pw install chromium-headless-shell',
  ]);
  expect(installCommands(['nats'], { ...debian, manager: undefined })).toEqual([]);
});

test("an engine comes from Debian, else from Playwright, and Lightpanda from its makers' package", () => {
  expect(installCommands(['webkit'], debian)[1]).toContain('webkit2gtk-driver xvfb');
  expect(installCommands(['firefox'], { ...debian, manager: undefined })).toEqual([
    'pw install firefox',
  ]);
  expect(installCommands(['lightweight'], { ...debian, manager: 'brew' })).toEqual([
    'python3 -m venv ~/.cache/matinee/lightpanda',
    expect.stringMatching(/bin\/pip install .* lightpanda==/),
  ]);
});

test('puts Appium in a folder of its own, whatever its name', () => {
  const to = `'/home/o'\\''neil/my appium'`;
  expect(installCommands(['adb', 'appium'], debian)).toEqual([
    'sudo apt-get update',
    `sudo ${install} adb aapt apksigner`,
    `mkdir -p ${to}`,
    `cp '/opt/pins'/package.json '/opt/pins'/package-lock.json ${to}`,
    `npm ci --prefix ${to} --ignore-scripts --no-audit --no-fund`,
  ]);
});
