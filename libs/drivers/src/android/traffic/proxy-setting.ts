// Sends a device's traffic through a run's proxy, and puts its setting back whatever happens.
import { spawn } from 'node:child_process';
import type { AddressRule } from '@matinee/guard';
import type { DeviceTraffic } from '@matinee/replay';
import type { NetworkRule } from '@matinee/steps';
import { makeAuthority } from '../../network/core/certificates.ts';
import { adb, adbBytes, adbProgram, quoted, type Shell } from '../adb.ts';
import type { Phone } from '../phone.ts';
import { DeviceProxy } from './proxy.ts';

const certificatePath = '/sdcard/Download/matinee.crt';
/** What the setting was, kept on the device itself, where the next runner finds it. */
const keptSetting = 'matinee_http_proxy';
// Android takes no notice of a proxy that is deleted, until it restarts.
const noProxy = ':0';

const restoring = (before: string): string[][] => [
  ['settings', 'put', 'global', 'http_proxy', before],
  ['settings', 'delete', 'global', keptSetting],
];

export async function restoreProxySetting(shell: Shell): Promise<void> {
  const before = (await shell('settings', 'get', 'global', keptSetting)).trim();
  if (before !== 'null') for (const words of restoring(before)) await shell(...words);
}

/** The device waits for the end of this process's pipe, so it restores the setting even if we are killed. */
function guardSetting(serial: string, before: string): () => void {
  const commands = restoring(before).map((words) => words.map(quoted).join(' '));
  const line = `trap '' HUP; read -r released || { ${commands.join('; ')}; }`;
  const guard = spawn(adbProgram(), ['-s', serial, 'shell', line], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.on('error', () => undefined).stdin.on('error', () => undefined);
  return () => guard.stdin.end('\n');
}

function checked(rules: NetworkRule[], decrypts: boolean): NetworkRule[] {
  const blind = rules.find(
    ({ urlPattern, action }) => urlPattern.startsWith('https:') && action !== 'block',
  );
  if (blind && !decrypts)
    throw new Error(
      `The rule for ${blind.urlPattern} needs "decryptHttps", or the real server would get its requests`,
    );
  return rules;
}

export async function routeThroughProxy(
  phone: Phone,
  addressRule?: AddressRule,
): Promise<DeviceTraffic | undefined> {
  const { networkRules = [], traffic: { capture = false, decrypt = false } = {} } = phone.options;
  if (!capture && !decrypt && networkRules.length === 0) return undefined;
  if (phone.isPersonal) throw new Error("A private runner doesn't route its device's traffic");
  const { serial, shell, cleanups } = phone;
  const authority = decrypt ? await makeAuthority() : undefined;
  const proxy = new DeviceProxy({
    rules: checked(networkRules, decrypt),
    addressRule,
    captures: capture,
    contextFor: authority?.contextFor,
  });
  await proxy.server.listen();
  phone.proxy = proxy;
  cleanups.push(() => proxy.server.close());
  const port = `tcp:${proxy.server.port}`;
  await adb(['-s', serial, 'reverse', port, port]);
  cleanups.push(() => adb(['-s', serial, 'reverse', '--remove', port]));
  if (authority) {
    await adbBytes(['-s', serial, 'shell', `tee ${certificatePath}`], {
      input: Buffer.from(authority.pem),
    });
    cleanups.push((link) => link.shell('rm', '-f', certificatePath));
  }

  const setting = (await shell('settings', 'get', 'global', 'http_proxy')).trim();
  const before = setting === 'null' || setting === '' ? noProxy : setting;
  await shell('settings', 'put', 'global', keptSetting, before);
  const release = guardSetting(serial, before);
  cleanups.push((link) => restoreProxySetting(link.shell).finally(release));
  await shell('settings', 'put', 'global', 'http_proxy', `127.0.0.1:${proxy.server.port}`);
  return {
    read: () =>
      capture
        ? (JSON.parse(JSON.stringify(proxy.captured), (field, value: unknown) =>
            field === 'url' ? phone.hideCodes(String(value)) : value,
          ) as typeof proxy.captured)
        : undefined,
    onRule: proxy.rules.uses.add,
    replaceRules(rules) {
      proxy.replaceRules(checked(rules, decrypt));
      return Promise.resolve();
    },
  };
}
