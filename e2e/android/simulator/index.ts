// A phone that isn't there. The real adb and Appium's real driver talk to it as to one over Wi-Fi.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Duplex, pipeline } from 'node:stream';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { vi } from 'vitest';
import { automatorOf } from './automator.ts';
import { Device } from './device.ts';
import { commandsIn, Failure, programsOf } from './shell.ts';
import { shop } from './shop.ts';
import { listenForAdb, serveSync } from './transport.ts';

const run = promisify(execFile);

/** An adb server of our own, which looks for no device on USB or on the network. */
export async function startAdb() {
  const home = mkdtempSync(join(tmpdir(), 'matinee-adb-'));
  const env = {
    ANDROID_ADB_SERVER_PORT: String(await getPort({ host: '127.0.0.1' })),
    ANDROID_SERIAL: '',
    ADB_MDNS: '0',
    ADB_USB: '0',
    ADB_EMU: '0',
  };
  const options = { env: { ...process.env, ...env, HOME: home } };
  const server = spawn('adb', ['server', 'nodaemon'], { ...options, stdio: 'ignore' });
  // A client that finds no server would start one of its own.
  await vi.waitFor(async () => {
    const socket = connect(Number(env.ANDROID_ADB_SERVER_PORT), '127.0.0.1');
    await once(socket, 'connect').finally(() => socket.destroy());
  }, 60_000);
  return {
    env,
    call: (...args: string[]) => run('adb', args, options),
    async close() {
      server.kill('SIGKILL');
      await once(server, 'exit');
      rmSync(home, { recursive: true, force: true });
    },
  };
}
export type Adb = Awaited<ReturnType<typeof startAdb>>;

/** What the host sends on channel 0, until it closes that with a packet on channel 4. */
function inputOf(stream: Duplex): Promise<Buffer> {
  return new Promise((resolve) => {
    const parts: Buffer[] = [];
    let unread = Buffer.alloc(0);
    stream.on('close', () => resolve(Buffer.concat(parts)));
    stream.on('data', (chunk) => {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= 5 && unread.length >= 5 + unread.readUInt32LE(1)) {
        const end = 5 + unread.readUInt32LE(1);
        if (unread[0] === 0) parts.push(unread.subarray(5, end));
        if (unread[0] === 4) resolve(Buffer.concat(parts));
        unread = unread.subarray(end);
      }
    });
  });
}

async function serveShell(device: Device, line: string, stream: Duplex) {
  const send = (channel: number, data: Buffer) => {
    const header = Buffer.from([channel, 0, 0, 0, 0]);
    header.writeUInt32LE(data.length, 1);
    stream.write(Buffer.concat([header, data]));
  };
  let status = 0;
  const input = inputOf(stream);
  try {
    // adb itself ends a command so, when it tidies up after an installation.
    const plain = line.replace(/ <\/dev\/null$/, '');
    // The one script that it knows: commands that run only if the input ends before a line has come.
    const guarded = /^trap '' HUP; read -r released \|\| \{ (.*); \}$/.exec(plain)?.[1];
    const isReleased = guarded !== undefined && (await input).includes('\n');
    const commands = isReleased ? [] : commandsIn(guarded ?? plain);
    if (!commands) throw new Error(`The shell would interpret: ${line}`);
    for (const words of commands) {
      device.commands.push(words);
      const command = words.join(' ');
      const [pattern, program] =
        programsOf(device, input).find(([each]) => each.test(command)) ?? [];
      if (!program) throw new Error(`shell: ${command}`);
      const printed = await program(...pattern.exec(command)!.slice(1));
      if (Buffer.isBuffer(printed)) send(1, printed);
      else if (typeof printed === 'string' && printed !== '') send(1, Buffer.from(`${printed}\n`));
    }
  } catch (error) {
    if (!(error instanceof Failure)) device.unknown.push(error.message);
    send(2, Buffer.from(`${error.message}\n`));
    status = 1;
  }
  send(3, Buffer.from([status]));
  stream.end();
}

export async function startDevice(adb: Adb) {
  const device = new Device();
  const automator = automatorOf(device);
  const onUnknown = (what: string) => void device.unknown.push(what);
  const reversed = new Set<string>();
  const transport = await listenForAdb((service) => {
    const line = /^shell,v2,[^:]*:(.*)$/s.exec(service)?.[1];
    if (line !== undefined) return (stream) => serveShell(device, line, stream);
    const [, lent] = /^reverse:forward:(tcp:\d+);\1$/.exec(service) ?? [];
    const [, removed] = /^reverse:killforward:(tcp:\d+)$/.exec(service) ?? [];
    if (lent ? reversed.add(lent) : reversed.delete(removed)) return (stream) => stream.end('OKAY');
    if (service === 'localabstract:chrome_devtools_remote')
      return (stream) =>
        pipeline(stream, connect(device.chromePort, '127.0.0.1'), stream, () => {});
    if (service === 'sync:') return (stream) => serveSync(stream, device.files, onUnknown);
    if (service !== 'tcp:6790') return onUnknown(`service ${service}`);
    return device.isServerRunning ? (stream) => automator.emit('connection', stream) : undefined;
  }, onUnknown);
  const { serial } = transport;
  device.reachHost = (port) => {
    if (!reversed.has(port)) throw new Error('Connection refused');
    return transport.openOnHost(port);
  };
  const plugIn = () => adb.call('connect', serial);
  await plugIn();
  return Object.assign(device, {
    serial,
    plugIn,
    async unplug() {
      await adb.call('disconnect', serial);
      device.isServerRunning = false;
    },
    close: () => transport.close(),
  });
}
export type SimulatedDevice = Awaited<ReturnType<typeof startDevice>>;

/** A real APK, with no code in it. The simulator runs the version of the shop that it names. */
export async function buildApk(path: string, versionCode: number) {
  const manifest = `${path}.xml`;
  writeFileSync(
    manifest,
    `<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="${shop}"
      android:versionCode="${versionCode}" android:versionName="${versionCode}.0"><application/></manifest>`,
  );
  const framework = '/usr/share/android-framework-res/framework-res.apk';
  await run('aapt2', ['link', '-I', framework, '--manifest', manifest, '-o', path]);
  rmSync(manifest);
}
