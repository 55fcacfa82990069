// Installs, starts and clears apps.
import { createHash } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readApk } from '@matinee/apk';
import { messageOf } from '@matinee/basics';
import { AppFault } from '@matinee/replay';
import { adb, type Shell } from './adb.ts';
import type { Phone } from './phone.ts';
import { restoreAppData } from './snapshots.ts';

const installMs = 10 * 60_000;

/** Gives its package. `installed` remembers what this runner has put on the device, and where it lies. */
async function install(phone: Phone, apk: Buffer, installed: Map<string, string>): Promise<string> {
  const { package: name } = readApk(apk);
  if (phone.app !== undefined && phone.app !== name)
    throw new Error(`The test's app is ${phone.app}, but its APK holds ${name}`);
  const hash = createHash('sha256').update(apk).digest('hex');
  // Each installation gets a folder of a new name.
  const place = (): Promise<string> => phone.shell('pm', 'path', name).catch(() => '');
  const before = await place();
  if (installed.get(name) === `${hash} ${before}`) return name;
  await phone.usedApps?.note(name, { isNew: before === '' });
  const folder = await mkdtemp(join(tmpdir(), 'matinee-apk-'));
  try {
    await writeFile(join(folder, 'app.apk'), apk);
    await adb(
      ['-s', phone.serial, 'install', '-r', '-t', '-d', join(folder, 'app.apk')],
      installMs,
    );
  } catch (error) {
    const cause = /Failure \[(.*?)\]/.exec(String(error))?.[1] ?? messageOf(error);
    throw new Error(`${name} could not be installed: ${cause}`, { cause: error });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  installed.set(name, `${hash} ${await place()}`);
  return name;
}

/** `am` reports most failures only in words. */
async function start(shell: Shell, what: string, ...intent: string[]): Promise<void> {
  const said = await shell('am', 'start', '-W', ...intent).catch((error: Error) => error.message);
  if (/^Status: /m.test(said) && !/^Error/m.test(said)) return;
  const problem = /\bError: (.*)/.exec(said)?.[1];
  throw problem === undefined
    ? new Error(`${what} didn't open: ${said}`)
    : new AppFault(`${what} didn't open: ${problem}`);
}

const launcher = ['-a', 'android.intent.action.MAIN', '-c', 'android.intent.category.LAUNCHER'];

export async function launcherActivityOf(shell: Shell, app: string): Promise<string | undefined> {
  const found = await shell('cmd', 'package', 'resolve-activity', '--brief', ...launcher, app);
  return /^[\w.]+\/[\w.$]+$/m.exec(found)?.[0];
}

export async function startApp(shell: Shell, serial: string, app: string): Promise<void> {
  const activity = await launcherActivityOf(shell, app);
  if (activity === undefined)
    throw new Error(`${app} is not installed on ${serial}, or has nothing to launch`);
  await start(shell, app, ...launcher, '-f', '0x10200000', '-n', activity);
}

export async function launch(phone: Phone, app = phone.ownApp, restart = false): Promise<void> {
  phone.opened.add(app);
  phone.workingIn = app;
  phone.shouldRun &&= app !== phone.app;
  await phone.usedApps?.note(app);
  if (restart) await phone.shell('am', 'force-stop', app);
  await startApp(phone.shell, phone.serial, app);
  phone.shouldRun ||= app === phone.app;
}

export async function openLink(phone: Phone, url: string, app = phone.app): Promise<void> {
  if (app) phone.opened.add(app);
  phone.workingIn = app;
  if (app) await phone.usedApps?.note(app);
  const intent = ['-a', 'android.intent.action.VIEW', '-d', url, ...(app ? ['-p', app] : [])];
  await start(phone.shell, 'The link', ...intent);
  phone.shouldRun ||= app !== undefined && app === phone.app;
}

export async function clearData(phone: Phone): Promise<void> {
  const app = phone.ownApp;
  if (phone.isPersonal)
    throw new Error(`A private runner clears no app's data. Give the test "keepAppData": true`);
  phone.shouldRun = false;
  await clearDataOf(phone.shell, app).finally(() => phone.lost.signal.throwIfAborted());
}

export async function clearDataOf(shell: Shell, app: string): Promise<void> {
  const said = await shell('pm', 'clear', app).catch((error: Error) => error.message);
  if (!said.includes('Success'))
    throw new Error(
      `The data of ${app} could not be cleared. Is it installed? Android says: ${said}`,
    );
}

/** Each run starts its app afresh, as each web test gets a new context. */
export async function prepareApp(phone: Phone, installed: Map<string, string>): Promise<void> {
  const { readApk: read, keepData, readSnapshot } = phone.options.app ?? {};
  if (read) phone.app = await install(phone, await read(), installed);
  const { app } = phone;
  if (app === undefined) return;
  await phone.usedApps?.note(app);
  if (!keepData || readSnapshot) await clearData(phone);
  if (readSnapshot) await restoreAppData(phone, await readSnapshot());
  phone.cleanups.push(({ shell }) => shell('am', 'force-stop', app));
  await launch(phone, app, keepData);
}
