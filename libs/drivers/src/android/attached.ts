import { type ChildProcess, spawn } from 'node:child_process';
import pLimit from 'p-limit';
import { Listeners } from '../base/listeners.ts';
import { adb, adbProgram, shellOn } from './adb.ts';

const restartMs = 1000;

const changes = new Listeners<string[]>();
let followers = 0;
let tracker: ChildProcess | undefined;
const oneAtATime = pLimit(1);

/** The serials of the devices that are ready for use. */
async function listDevices(): Promise<string[]> {
  return [...(await adb(['devices'])).matchAll(/^(\S+)\tdevice$/gm)].map(
    ([, serial = '']) => serial,
  );
}

export async function chooseDevice(wanted = process.env.ANDROID_SERIAL): Promise<string> {
  const serials = await listDevices();
  const [serial, another] = serials.filter((each) => !wanted || each === wanted);
  if (another)
    throw new Error(`adb sees ${serials.join(' and ')}. Set ANDROID_SERIAL to one of them.`);
  if (serial) return serial;
  throw new Error(
    wanted
      ? `The device ${wanted} is not connected`
      : 'adb sees no device. Connect one, and allow USB debugging on it.',
  );
}

/** What a run can choose a device by. */
export async function describeDevice(serial: string): Promise<Record<string, string>> {
  const read = async (name: string): Promise<string> =>
    (await shellOn(serial)('getprop', name)).trim().slice(0, 200);
  const [model, api] = await Promise.all([read('ro.product.model'), read('ro.build.version.sdk')]);
  return { os: 'android', device: serial, model, api };
}

/** Tells a listener which devices are ready, at once and at each change. Gives the function that stops that. */
export function followDevices(listener: (serials: string[]) => void): () => void {
  const stop = changes.add(listener);
  followers += 1;
  if (tracker) look();
  else track();
  return () => {
    stop();
    if ((followers -= 1) > 0) return;
    tracker?.kill();
    tracker = undefined;
  };
}

function look(): void {
  void oneAtATime(async () => {
    if (followers > 0) changes.emit(await listDevices().catch(() => []));
  });
}

function track(): void {
  const child = spawn(adbProgram(), ['track-devices'], { stdio: ['ignore', 'pipe', 'ignore'] });
  tracker = child;
  child.stdout.on('data', look);
  child.on('error', () => undefined);
  // adb's server has gone, and with it every device. The next call starts another.
  child.on('close', () => {
    if (tracker !== child) return;
    changes.emit([]);
    setTimeout(() => tracker === child && track(), restartMs).unref();
  });
}
