import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const sdkFolders = ['/usr/lib/android-sdk', join(process.env.HOME ?? '', 'Library/Android/sdk')];

/** The Android SDK: `ANDROID_HOME`, else Debian's or Android Studio's. */
export const findSdk = (): string | undefined =>
  [process.env.ANDROID_HOME ?? process.env.ANDROID_SDK_ROOT ?? sdkFolders]
    .flat()
    .find((folder) => existsSync(join(folder, 'platform-tools/adb')));

export function adbProgram(): string {
  const sdk = findSdk();
  if (sdk === undefined) throw new Error('adb was not found. Install it, or set ANDROID_HOME.');
  return join(sdk, 'platform-tools/adb');
}

interface CallOptions {
  timeout?: number;
  maxBytes?: number;
  input?: Buffer;
}

type Failed = Error & { code?: unknown; killed?: boolean; stdout?: Buffer; stderr?: Buffer };

/** Rejects with what adb, or the command on the device, said. */
export async function adbBytes(
  args: string[],
  { timeout = 60_000, maxBytes = 64 * 2 ** 20, input }: CallOptions,
): Promise<Buffer> {
  const call = promisify(execFile)(adbProgram(), args, {
    timeout,
    maxBuffer: maxBytes,
    encoding: 'buffer',
  });
  call.child.stdin?.on('error', () => undefined).end(input);
  const { stdout } = await call.catch(({ code, killed, stdout: printed, stderr }: Failed) => {
    if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
      throw new Error(`The device sent more than ${maxBytes / 2 ** 20} MB`);
    const said = (stderr?.length ? stderr : printed)
      ?.toString('utf8', 0, 2000)
      .trim()
      .split('\n')
      .slice(0, 3)
      .join(' ');
    throw new Error(killed ? `adb gave no answer within ${timeout} ms` : said || 'adb failed');
  });
  return stdout;
}

export const adb = async (args: string[], timeout?: number): Promise<string> =>
  (await adbBytes(args, { timeout })).toString();

/** adb joins its arguments with spaces, and the device's shell then reads them. */
export const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** Runs one command on a device. Each word reaches it as it is, whatever it holds. */
export type Shell = (...words: string[]) => Promise<string>;

export const shellOn =
  (serial: string): Shell =>
  (...words) =>
    adb(['-s', serial, 'shell', words.map(quoted).join(' ')]);
