import { execFile } from 'node:child_process';
import { createWriteStream, mkdtempSync, type WriteStream } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import type { Size } from '../driver/element.ts';
import { killOnExit } from '../kill-on-exit.ts';

const markerMs = 600;
const markerSize = 36;
/** A marker waits this long for a frame that shows it, before one is repeated for it. */
const markerWaitMs = 150;
const lastFrameMs = 1000;
/** A page's text can still be read at this size, and 1280 would double what a video costs. */
export const maxSide = 960;
const maxSpooledBytes = 1_000_000_000;
const encodingLimitMs = 10 * 60_000;

/** IVF is the simplest container that gives each JPEG its own time, here in milliseconds. */
function ivfHeader({ width, height }: Size): Buffer {
  const header = Buffer.alloc(32);
  header.write('DKIF\0\0\u0020\0MJPG');
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.writeUInt32LE(1000, 16);
  header.writeUInt32LE(1, 20);
  return header;
}

function ivfFrame(jpeg: Buffer, ms: number): Buffer {
  const header = Buffer.alloc(12);
  header.writeUInt32LE(jpeg.length, 0);
  header.writeUInt32LE(ms, 4);
  return Buffer.concat([header, jpeg]);
}

function filters({ width, height }: Size): string {
  const fromCentre = `hypot(X-${markerSize / 2},Y-${markerSize / 2})`;
  const alpha = `if(lt(${fromCentre},8),255,110*clip(${markerSize / 2 - 1}-${fromCentre},0,1))`;
  return [
    `color=size=${markerSize}x${markerSize}:rate=1:duration=1,format=rgba,geq=r=255:g=45:b=85:a='${alpha}'[dot]`,
    `[0]scale=${width}:${height}:flags=fast_bilinear,format=yuv420p,sendcmd=f=markers[page]`,
    `[page][dot]overlay=x=-100:y=-100`,
  ].join(';');
}

/** Spools the frames of a run to disk as they come, and encodes them once, as WebM. */
export class Video {
  private readonly folder = mkdtempSync(join(tmpdir(), 'matinee-video-'));
  private readonly spool: WriteStream;
  private readonly scale: number;
  private readonly commands: string[] = [];
  private latest: { jpeg: Buffer; ms: number } | undefined;
  private unshownSinceMs: number | undefined;
  private markerEndsMs: number | undefined;
  private bytes = 0;

  constructor(
    private readonly viewport: Size,
    private readonly startedAt: number,
  ) {
    this.scale = Math.min(1, maxSide / Math.max(viewport.width, viewport.height));
    this.spool = createWriteStream(join(this.folder, 'frames.ivf'));
    // The error is reported when the spool is closed.
    this.spool.on('error', () => undefined).write(ivfHeader(viewport));
  }

  get isCutShort(): boolean {
    return this.bytes > maxSpooledBytes;
  }

  add(jpeg: Buffer, at: number): void {
    const ms = at - this.startedAt;
    this.catchUpTo(ms);
    this.write(jpeg, ms);
  }

  /** Shows a dot at a point of the viewport, from now on for a moment. */
  mark(point: { x: number; y: number }): void {
    const ms = Math.max(Date.now() - this.startedAt, this.latest?.ms ?? 0);
    this.catchUpTo(ms);
    this.moveMarker(ms, point.x * this.scale, point.y * this.scale);
    this.unshownSinceMs ??= ms;
    this.markerEndsMs = ms + markerMs;
  }

  async encode(signal?: AbortSignal): Promise<Buffer> {
    if (this.latest) this.add(this.latest.jpeg, Date.now() + lastFrameMs);
    await finished(this.spool.end());
    await writeFile(
      join(this.folder, 'markers'),
      ['0 overlay x -100;', ...this.commands].join('\n'),
    );
    const even = (side: number): number => Math.max(1, Math.round((side * this.scale) / 2)) * 2;
    const size = { width: even(this.viewport.width), height: even(this.viewport.height) };
    const flags = [
      '-loglevel error -nostdin -threads 1 -probesize 32 -reinit_filter 0 -f ivf -i frames.ivf',
      `-filter_complex_threads 1 -filter_complex ${filters(size)} -vsync vfr -enc_time_base 1:1000`,
      '-c:v libvpx -deadline realtime -cpu-used 16 -qmin 4 -qmax 32 -b:v 2M -threads 1 video.webm',
    ];
    const options = { cwd: this.folder, signal, timeout: encodingLimitMs };
    const encoding = promisify(execFile)('ffmpeg', flags.join(' ').split(' '), options);
    killOnExit(encoding.child);
    await encoding.catch(({ code, stderr }: { code?: unknown; stderr?: string }) => {
      const cause = stderr?.trim().split('\n')[0] || 'it was stopped';
      throw new Error(code === 'ENOENT' ? 'ffmpeg is not installed' : `ffmpeg failed: ${cause}`);
    });
    return readFile(join(this.folder, 'video.webm'));
  }

  async discard(): Promise<void> {
    this.spool.destroy();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 2 });
  }

  private moveMarker(ms: number, x: number, y: number): void {
    const corner = (centre: number): number => Math.round(centre - markerSize / 2);
    const seconds = (Math.floor(ms) / 1000).toFixed(3);
    this.commands.push(`${seconds} overlay x ${corner(x)}, overlay y ${corner(y)};`);
  }

  /** A page that stands still sends no frame, so one is repeated to show a marker, or to take it away. */
  private catchUpTo(ms: number): void {
    const since = this.unshownSinceMs;
    if (since !== undefined && ms - since > markerWaitMs && this.latest)
      this.write(this.latest.jpeg, since);
    const end = this.markerEndsMs;
    if (end === undefined || end > ms) return;
    this.markerEndsMs = undefined;
    this.moveMarker(end, -100, -100);
    if (this.latest) this.write(this.latest.jpeg, end);
  }

  private write(jpeg: Buffer, wantedMs: number): void {
    if (this.isCutShort) return;
    // The video starts with the run, so that a step's `startMs` is its place in it.
    const ms = this.latest ? Math.max(Math.round(wantedMs), this.latest.ms + 1) : 0;
    this.latest = { jpeg, ms };
    this.unshownSinceMs = undefined;
    this.bytes += jpeg.length;
    this.spool.write(ivfFrame(jpeg, ms));
  }
}
