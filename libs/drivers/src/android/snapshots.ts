// An app's private files, which only the app itself or root can read.
import { adbBytes, quoted } from './adb.ts';
import type { AndroidSession } from './session.ts';

const maxBytes = 40 * 2 ** 20;

/** The words that run a command with the right to the app's files. */
async function accessTo(session: AndroidSession): Promise<string[]> {
  const app = session.ownApp;
  for (const prefix of [
    ['run-as', app],
    ['su', '0'],
  ]) {
    const said = await session.shell(...prefix, 'id').catch(() => '');
    if (said.startsWith('uid=')) return prefix;
  }
  session.lost.signal.throwIfAborted();
  throw new Error(
    `A snapshot needs a debuggable build of ${app}, or a rooted device. Hold a device instead`,
  );
}

const folderOf = ({ ownApp }: AndroidSession): string => `/data/data/${ownApp}`;

const commandOn = ({ serial }: AndroidSession, words: string[]): string[] => [
  '-s',
  serial,
  'shell',
  words.map(quoted).join(' '),
];

export async function saveAppData(session: AndroidSession): Promise<Buffer> {
  const access = await accessTo(session);
  // A database that is being written would be saved torn.
  session.shouldRun = false;
  await session.shell('am', 'force-stop', session.ownApp);
  const skipped = ['cache', 'code_cache', 'lib'].map((name) => `--exclude=./${name}`);
  const tar = ['tar', '-czf', '-', '-C', folderOf(session), ...skipped, '.'];
  return adbBytes(commandOn(session, [...access, ...tar]), { maxBytes });
}

/** Into an app whose data has been cleared. */
export async function restoreAppData(session: AndroidSession, archive: Buffer): Promise<void> {
  const access = await accessTo(session);
  const folder = folderOf(session);
  const asRoot = access[0] === 'su';
  const owner = asRoot && (await session.shell(...access, 'stat', '-c', '%u:%g', folder)).trim();
  await adbBytes(commandOn(session, [...access, 'tar', '-xzof', '-', '-C', folder]), {
    input: archive,
  });
  if (!owner) return;
  // The app has another user on each device.
  await session.shell(...access, 'chown', '-R', owner, folder);
  await session.shell(...access, 'restorecon', '-RF', folder);
}
