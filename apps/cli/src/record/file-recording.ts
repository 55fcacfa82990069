import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Fingerprint } from '@matinee/heal';
import type { RecordingPort } from '@matinee/live';
import { describeStep, escapeTemplate, type Step, type Test, writtenKey } from '@matinee/steps';
import { formatTest } from '@matinee/steps/text';
import { changeFingerprints } from '../heal/fingerprint-file.ts';

/** Keeps a recording in a test file, with its uploads beside it. It stores no password. */
export class FileRecording implements RecordingPort {
  /** The origin that each secret was typed at, by its name. */
  readonly secrets = new Map<string, string>();
  private readonly steps = new Map<string | undefined, Step>();
  private readonly fingerprints = new Map<string | undefined, Fingerprint[]>();
  private baseUrl?: string;

  constructor(
    private readonly file: string | undefined,
    private readonly heading: () => Pick<
      Test,
      'name' | 'viewport' | 'emulation' | 'storageStateId'
    >,
  ) {}

  get titles(): string[] {
    return [...this.steps.values()].map(describeStep);
  }

  get text(): string {
    const test = { ...this.heading(), baseUrl: this.baseUrl, steps: [...this.steps.values()] };
    return this.file?.endsWith('.json') ? `${JSON.stringify(test, null, 2)}\n` : formatTest(test);
  }

  async put(step: Step, fingerprints: Fingerprint[]): Promise<void> {
    if (fingerprints.length > 0) this.fingerprints.set(writtenKey(step), fingerprints);
    this.steps.set(writtenKey(step), step);
    this.write();
  }

  async remove(key: string): Promise<void> {
    this.steps.delete(key);
    this.write();
  }

  async setBaseUrl(url: string): Promise<void> {
    this.baseUrl = url;
  }

  readonly saveSecret: RecordingPort['saveSecret'] = async ({ name, origin, replaces }) => {
    let free = name;
    for (let place = 2; this.secrets.has(free); place++) free = `${name}_${place}`;
    this.secrets.set(replaces ?? free, origin);
    return replaces ?? free;
  };

  /** A file keeps its name, which the app sees. Another of that name gets a folder of its own. */
  readonly saveFile: RecordingPort['saveFile'] = async ({ name, data }) => {
    for (let place = 1; ; place++) {
      const reference = `files/${place === 1 ? '' : `${place}/`}${basename(name)}`;
      const path = join(dirname(this.file ?? '.'), reference);
      if (existsSync(path) && !readFileSync(path).equals(data)) continue;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, data);
      return escapeTemplate(reference);
    }
  };

  /** The file is whole at every moment, however the recording ends. */
  write(): void {
    if (this.file === undefined) return;
    writeFileSync(`${this.file}.part`, this.text);
    renameSync(`${this.file}.part`, this.file);
    const test = { ...this.heading(), steps: [...this.steps.values()] };
    changeFingerprints(this.file, () => [...this.fingerprints.values()].flat(), [test]);
  }
}
