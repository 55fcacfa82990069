// Installs, starts and clears apps.
import { createHash } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readApk } from '@matinee/apk';
import { messageOf } from '@matinee/basics';
import { AppFault } from '@matinee/replay';
import { adb, type Shell } from './adb.ts';
import type { AndroidSession } from './session.ts';
import { restoreAppData } from './snapshots.ts';

const installMs = 10 * 60_000;

/** Gives its package. `installed` remembers what this runner has put on the device, and where it lies. */
async function install(
  session: AndroidSession,
  apk: Buffer,
  installed: Map<string, string>,
): Promise<string> {
  const { package: name } = readApk(apk);
  if (session.app !== undefined && session.app !== name)
    throw new Error(`The test's app is ${session.app}, but its APK holds ${name}`);
  const hash = createHash('sha256').update(apk).digest('hex');
  // Each installation gets a folder of a new name.
  const place = (): Promise<string> => session.shell('pm', 'path', name).catch(() => '');
  const before = await place();
  if (installed.get(name) === `${hash} ${before}`) return name;
  await session.usedApps?.note(name, { isNew: before === '' });
  const folder = await mkdtemp(join(tmpdir(), 'matinee-apk-'));
  try {
    await writeFile(join(folder, 'app.apk'), apk);
    await adb(
      ['-s', session.serial, 'install', '-r', '-t', '-d', join(folder, 'app.apk')],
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

export async function launch(
  session: AndroidSession,
  app = session.ownApp,
  restart = false,
): Promise<void> {
  session.opened.add(app);
  session.workingIn = app;
  session.shouldRun &&= app !== session.app;
  await session.usedApps?.note(app);
  if (restart) await session.shell('am', 'force-stop', app);
  await startApp(session.shell, session.serial, app);
  session.shouldRun ||= app === session.app;
}

export async function openLink(
  session: AndroidSession,
  url: string,
  app = session.app,
): Promise<void> {
  if (app) session.opened.add(app);
  session.workingIn = app;
  if (app) await session.usedApps?.note(app);
  const intent = ['-a', 'android.intent.action.VIEW', '-d', url, ...(app ? ['-p', app] : [])];
  await start(session.shell, 'The link', ...intent);
  session.shouldRun ||= app !== undefined && app === session.app;
}

export async function clearData(session: AndroidSession): Promise<void> {
  const app = session.ownApp;
  if (session.isPersonal)
    throw new Error(`A private runner clears no app's data. Give the test "keepAppData": true`);
  session.shouldRun = false;
  await clearDataOf(session.shell, app).finally(() => session.lost.signal.throwIfAborted());
}

export async function clearDataOf(shell: Shell, app: string): Promise<void> {
  const said = await shell('pm', 'clear', app).catch((error: Error) => error.message);
  if (!said.includes('Success'))
    throw new Error(
      `The data of ${app} could not be cleared. Is it installed? Android says: ${said}`,
    );
}

/** Each run starts its app afresh, as each web test gets a new context. */
export async function prepareApp(
  session: AndroidSession,
  installed: Map<string, string>,
): Promise<void> {
  const { readApk: read, keepData, readSnapshot } = session.options.app ?? {};
  if (read) session.app = await install(session, await read(), installed);
  const { app } = session;
  if (app === undefined) return;
  await session.usedApps?.note(app);
  if (!keepData || readSnapshot) await clearData(session);
  if (readSnapshot) await restoreAppData(session, await readSnapshot());
  session.cleanups.push(({ shell }) => shell('am', 'force-stop', app));
  await launch(session, app, keepData);
}
