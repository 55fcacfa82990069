import type { Phone } from './phone.ts';
import type { Screen } from './tree.ts';

const maxLines = 30;

/** Notices that the app has crashed or hangs. Its screen is then gone, and any check for absence would pass. */
export class Crashes {
  /** Lines of the crash log that have been reported. */
  private reported = 0;

  constructor(private readonly phone: Phone) {}

  async read(...filters: string[]): Promise<string[]> {
    const since = this.phone.startedAt.toFixed(3);
    const log = await this.phone.shell('logcat', '-d', '-v', 'threadtime', '-T', since, ...filters);
    return log.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('---------'));
  }

  /** Each crash is reported once, so that a live session can go on after it. */
  async check(): Promise<void> {
    const all = await this.read('-b', 'crash');
    const lines = all.slice(this.reported);
    const apps = lines.map((line) => /(?:Process: |>>> )([\w.]+)/.exec(line)?.[1] ?? '');
    const start = apps.findIndex((app) => app !== '' && this.isWatched(app));
    if (start < 0) return;
    this.reported = all.length;
    this.phone.shouldRun &&= apps[start] !== this.phone.app;
    const said = lines.slice(start).map((line) => line.replace(/^.*? [A-Z] [^:]*: /, ''));
    const cause = said.find((line) => /^(\S+(Exception|Error)|signal \d+)\b/.test(line));
    throw this.phone.fault(
      `${apps[start]} crashed${cause ? `: ${this.phone.hideCodes(cause)}` : ''}`,
      said.slice(0, maxLines),
    );
  }

  async checkScreen({ views }: Screen): Promise<void> {
    const isInFront = views.some((view) => this.phone.opened.has(view.package));
    if (!isInFront) await this.check();
    if (!views.some(({ id }) => id.startsWith('android:id/aerr_')))
      return isInFront ? undefined : this.checkProcess();
    const title = views.find(({ id }) => id === 'android:id/alertTitle')?.text;
    const log = await this.read('-s', 'ActivityManager:E', 'AndroidRuntime:E');
    throw this.phone.fault(`Android says: ${title ?? 'an app has stopped'}`, log.slice(-maxLines));
  }

  /** A test that names no app may have started any. On somebody's own phone, the others' logs are theirs. */
  private isWatched(app: string): boolean {
    const { opened, visited, isPersonal } = this.phone;
    return opened.has(app) || visited.has(app) || (opened.size === 0 && !isPersonal);
  }

  /** An app that exits, or is killed for its memory, leaves no crash in the log. */
  private async checkProcess(): Promise<void> {
    const { phone } = this;
    if (!phone.shouldRun || [...(await phone.processes()).values()].includes(phone.ownApp)) return;
    await this.check();
    // A step may have stopped it meanwhile.
    if (!phone.shouldRun) return;
    phone.shouldRun = false;
    throw phone.fault(`${phone.ownApp} stopped running, though no step stopped it`, []);
  }
}
