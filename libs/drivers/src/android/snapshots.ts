// An app's private files, which only the app itself or root can read.
import { adbBytes, quoted } from './adb.ts';
import type { Phone } from './phone.ts';

const maxBytes = 40 * 2 ** 20;

/** The words that run a command with the right to the app's files. */
async function accessTo(phone: Phone): Promise<string[]> {
  const app = phone.ownApp;
  for (const prefix of [
    ['run-as', app],
    ['su', '0'],
  ]) {
    const said = await phone.shell(...prefix, 'id').catch(() => '');
    if (said.startsWith('uid=')) return prefix;
  }
  phone.lost.signal.throwIfAborted();
  throw new Error(
    `A snapshot needs a debuggable build of ${app}, or a rooted device. Hold a device instead`,
  );
}

const folderOf = ({ ownApp }: Phone): string => `/data/data/${ownApp}`;

const commandOn = ({ serial }: Phone, words: string[]): string[] => [
  '-s',
  serial,
  'shell',
  words.map(quoted).join(' '),
];

export async function saveAppData(phone: Phone): Promise<Buffer> {
  const access = await accessTo(phone);
  // A database that is being written would be saved torn.
  phone.shouldRun = false;
  await phone.shell('am', 'force-stop', phone.ownApp);
  const skipped = ['cache', 'code_cache', 'lib'].map((name) => `--exclude=./${name}`);
  const tar = ['tar', '-czf', '-', '-C', folderOf(phone), ...skipped, '.'];
  return adbBytes(commandOn(phone, [...access, ...tar]), { maxBytes });
}

/** Into an app whose data has been cleared. */
export async function restoreAppData(phone: Phone, archive: Buffer): Promise<void> {
  const access = await accessTo(phone);
  const folder = folderOf(phone);
  const asRoot = access[0] === 'su';
  const owner = asRoot && (await phone.shell(...access, 'stat', '-c', '%u:%g', folder)).trim();
  await adbBytes(commandOn(phone, [...access, 'tar', '-xzof', '-', '-C', folder]), {
    input: archive,
  });
  if (!owner) return;
  // The app has another user on each device.
  await phone.shell(...access, 'chown', '-R', owner, folder);
  await phone.shell(...access, 'restorecon', '-RF', folder);
}
