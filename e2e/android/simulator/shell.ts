// The device's shell and the programs that adb, Appium and Matinee call in it.
import { gunzipSync, gzipSync } from 'node:zlib';
import { readApk } from '@matinee/apk';
import type { Device } from './device.ts';
import { shop } from './shop.ts';

export class Failure extends Error {}

/** The commands of a line, as their words. Gives nothing if a shell would do more than split it. */
export function commandsIn(line: string): string[][] | undefined {
  const word = /(?:'[^']*'|"[^"$`\\]*"|\\.|[\w@%+=:,./-])+|;/gs;
  if (line.replaceAll(word, '').trim() !== '') return undefined;
  const commands: string[][] = [[]];
  for (const token of line.match(word) ?? []) {
    if (token === ';') commands.push([]);
    else commands.at(-1)!.push(token.replaceAll(/'([^']*)'|"([^"]*)"|\\(.)/gs, '$1$2$3'));
  }
  return commands.filter(({ length }) => length > 0);
}

const properties = {
  'ro.build.version.sdk': '33',
  'ro.build.version.release': '13',
  'ro.product.model': 'Simulated',
  'ro.product.manufacturer': 'Matinee',
};
const instrumentation =
  'io.appium.uiautomator2.server.test/androidx.test.runner.AndroidJUnitRunner';
const launcherIntent = '-a android.intent.action.MAIN -c android.intent.category.LAUNCHER';

function fail(message: string): never {
  throw new Failure(message);
}

function logcat(device: Device, since: string, filter: string) {
  const fits = ({ buffer, line }) =>
    filter === '' ||
    (filter === '-b crash'
      ? buffer === 'crash'
      : / E (ActivityManager|AndroidRuntime):/.test(line));
  const lines = device.log.filter((entry) => entry.at >= Number(since) * 1000 && fits(entry));
  return ['--------- beginning of main', ...lines.map(({ line }) => line)].join('\n');
}

function inbox(device: Device, since: string) {
  if (device.guardsInbox)
    return 'Error while accessing provider:sms\njava.lang.SecurityException: Permission Denial';
  const rows = device.inbox
    .map((message, index) => ({ ...message, id: index + 1 }))
    .filter(({ at }) => at >= Number(since))
    .map(({ id, from, body }, row) => `Row: ${row} _id=${id}, address=${from}, body=${body}`);
  return rows.join('\n') || 'No result found.';
}

/** Each takes the groups of its pattern, and gives what the command prints. A command that never ends gives a promise. */
export function programsOf(
  device: Device,
  input: Promise<Buffer>,
): [RegExp, (...groups: string[]) => unknown][] {
  const { packages, settings, files } = device;
  const installed = (name: string) => packages.get(name) ?? fail('Failed');
  const asApp = String.raw`^(run-as \S+|su 0) `;
  const dataFor = (access: string, name = shop) =>
    device.access === (access === 'su 0' ? 'root' : 'debuggable')
      ? installed(name).data
      : fail('not allowed');
  return [
    [new RegExp(`${asApp}id$`), (access) => dataFor(access) && 'uid=10123(u0_a123)'],
    [
      new RegExp(String.raw`${asApp}tar -czf - -C /data/data/(\S+)(?: --exclude=\S+)* \.$`),
      // The archive is the device's own affair, so this one's is not a real tar.
      (access, name) =>
        gzipSync(
          JSON.stringify(
            [...dataFor(access, name)].map(([path, bytes]) => [path, bytes.toString()]),
          ),
        ),
    ],
    [
      new RegExp(String.raw`${asApp}tar -xzof - -C /data/data/(\S+)$`),
      async (access, name) => {
        for (const [path, text] of JSON.parse(gunzipSync(await input).toString()))
          dataFor(access, name).set(path, Buffer.from(text));
      },
    ],
    [/^tee (\/sdcard\/\S+)$/, async (path) => void files.set(path, await input)],
    [/^cmd package resolve-activity .* com\.android\.chrome$/, () => 'com.android.chrome/.Main'],
    [/^am start -W .* -n com\.android\.chrome\/\.Main$/, () => 'Status: ok'],
    [
      /^cat \/proc\/net\/unix$/,
      () => `Num RefCount Path\n0: 2 ${device.chromePort ? '@chrome_devtools_remote' : ''}`,
    ],
    [/^su 0 stat -c %u:%g \/data\/data\/\S+$/, () => '10123:10123'],
    [/^su 0 (?:chown -R 10123:10123|restorecon -RF) \/data\/data\/\S+$/, () => ''],
    [/^getprop (\S+)$/, (name) => properties[name] ?? ''],
    [/^date \+%s\.%N$/, () => `${(Date.now() / 1000).toFixed(3)}000000`],
    [/^date \+%Y-%m-%dT%T%z$/, () => `${new Date().toISOString().slice(0, 19)}+0000`],
    [
      /^dumpsys activity processes$/,
      () => (device.app ? `  *APP* UID 10123 ProcessRecord{5d0c1e2 4242:${shop}/u0a123}` : ''),
    ],
    [/^dumpsys window displays$/, () => `  mCurrentFocus=Window{1b2 u0 ${device.front}/.Main}`],
    [/^input keyevent KEYCODE_WAKEUP$/, () => ''],
    [/^settings get (\w+ \w+)$/, (name) => settings.get(name) ?? 'null'],
    [/^settings put (\w+ \w+) (\S+)$/, (name, value) => void settings.set(name, value)],
    [/^settings delete (\w+ \w+)$/, (name) => void settings.delete(name)],
    [/^rm (?:-f )?((?:\/data\/local\/tmp|\/sdcard)\/\S+)$/, (path) => void files.delete(path)],
    [
      /^pm install(?: -[rtdg])* (\S+)$/,
      (path) => {
        const { package: name, versionCode, versionName } = readApk(files.get(path)!);
        device.install(name, versionCode, versionName);
        return 'Success';
      },
    ],
    [
      /^pm uninstall (\S+)$/,
      (name) => (installed(name), device.stop(name), packages.delete(name), 'Success'),
    ],
    [/^pm path (\S+)$/, (name) => `package:${installed(name).path}`],
    [
      /^(?:pm|cmd package) list packages$/,
      () => [...packages.keys()].map((name) => `package:${name}`).join('\n'),
    ],
    [
      /^cmd package list packages --show-versioncode$/,
      () =>
        [...packages]
          .map(([name, { versionCode }]) => `package:${name} versionCode:${versionCode}`)
          .join('\n'),
    ],
    [/^ps -A -o PID,NAME$/, () => `  PID NAME\n    1 init${device.app ? `\n 4242 ${shop}` : ''}`],
    [/^ps --help$/, () => 'usage: ps [-AadefLlnwZ]\n-A\tAll'],
    [
      /^ps( -A)?$/,
      () =>
        `USER PID PPID VSZ RSS WCHAN ADDR S NAME${device.isServerRunning ? '\nu0_a1 77 1 0 0 0 0 S io.appium.uiautomator2.server' : ''}`,
    ],
    [/^dumpsys activity services io\.appium\.settings\/\S+$/, () => '  (nothing)'],
    [
      /^pm list instrumentation$/,
      () => `instrumentation:${instrumentation} (target=io.appium.uiautomator2.server)`,
    ],
    [
      /^pm clear (\S+)$/,
      (name) => {
        installed(name).data.clear();
        device.granted.clear();
        device.stop(name);
        return 'Success';
      },
    ],
    [
      /^pm (grant|revoke) (\S+) (\S+)$/,
      (verb, name, permission) => {
        if (permission !== 'android.permission.CAMERA')
          fail(
            `Exception occurred while executing '${verb}':\njava.lang.SecurityException: Package ${name} has not requested permission ${permission}`,
          );
        if (verb === 'grant') device.granted.add(permission);
        else if (device.granted.delete(permission)) device.stop(name);
      },
    ],
    [
      /^dumpsys package (\S+)$/,
      (name) => {
        const known = packages.get(name);
        return known
          ? `Packages:\n  Package [${name}] (1):\n    versionCode=${known.versionCode} minSdk=26\n    versionName=${known.versionName}`
          : `Unable to find package: ${name}`;
      },
    ],
    [/^dumpsys deviceidle whitelist \+\S+$/, () => ''],
    [
      /^dumpsys input_method$/,
      () => `  mInputShown=${device.showsKeyboard}\n  mIsInputViewShown=${device.showsKeyboard}`,
    ],
    [
      new RegExp(`^cmd package resolve-activity --brief (?:${launcherIntent} )?(\\S+)$`),
      (name) =>
        name === shop && packages.has(name)
          ? `priority=0 isDefault=false\n${name}/.Main`
          : 'No activity found',
    ],
    [/^am force-stop (\S+)$/, (name) => device.stop(name)],
    [
      new RegExp(`^am start(?: -W|-activity) ${launcherIntent} -f 0x10200000 -n ${shop}/\\.Main$`),
      () => device.start() && 'Status: ok',
    ],
    [
      /^am start -W -a android\.intent\.action\.VIEW -d (.*?)(?: -p)? (\S+)$/s,
      (url, name) =>
        name === shop && device.start().open(url)
          ? 'Status: ok'
          : 'Error: Activity not started, unable to resolve Intent',
    ],
    [
      new RegExp(`^am instrument -w .*${instrumentation}$`),
      () => {
        installed('io.appium.uiautomator2.server');
        device.isServerRunning = true;
        return new Promise(() => {});
      },
    ],
    [
      /^logcat -d -v threadtime -T ([\d.]+) ?(|-b crash|-s ActivityManager:E AndroidRuntime:E)$/,
      (since, filter) => logcat(device, since, filter),
    ],
    [
      /^content query --uri content:\/\/sms\/inbox --projection _id:address:body --where date>=(\d+) --sort _id$/,
      (since) => inbox(device, since),
    ],
  ];
}
