import type { AndroidSession } from './session.ts';
import type { Screen } from './tree.ts';

const maxLines = 30;

/** Notices that the app has crashed or hangs. Its screen is then gone, and any check for absence would pass. */
export class Crashes {
  /** Lines of the crash log that have been reported. */
  private reported = 0;

  constructor(private readonly session: AndroidSession) {}

  async read(...filters: string[]): Promise<string[]> {
    const since = this.session.startedAt.toFixed(3);
    const log = await this.session.shell(
      'logcat',
      '-d',
      '-v',
      'threadtime',
      '-T',
      since,
      ...filters,
    );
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
    this.session.shouldRun &&= apps[start] !== this.session.app;
    const said = lines.slice(start).map((line) => line.replace(/^.*? [A-Z] [^:]*: /, ''));
    const cause = said.find((line) => /^(\S+(Exception|Error)|signal \d+)\b/.test(line));
    throw this.session.fault(
      `${apps[start]} crashed${cause ? `: ${this.session.hideCodes(cause)}` : ''}`,
      said.slice(0, maxLines),
    );
  }

  async checkScreen({ views }: Screen): Promise<void> {
    const isInFront = views.some((view) => this.session.opened.has(view.package));
    if (!isInFront) await this.check();
    if (!views.some(({ id }) => id.startsWith('android:id/aerr_')))
      return isInFront ? undefined : this.checkProcess();
    const title = views.find(({ id }) => id === 'android:id/alertTitle')?.text;
    const log = await this.read('-s', 'ActivityManager:E', 'AndroidRuntime:E');
    throw this.session.fault(
      `Android says: ${title ?? 'an app has stopped'}`,
      log.slice(-maxLines),
    );
  }

  /** A test that names no app may have started any. On somebody's own phone, the others' logs are theirs. */
  private isWatched(app: string): boolean {
    const { opened, visited, isPersonal } = this.session;
    return opened.has(app) || visited.has(app) || (opened.size === 0 && !isPersonal);
  }

  /** An app that exits, or is killed for its memory, leaves no crash in the log. */
  private async checkProcess(): Promise<void> {
    const { session } = this;
    if (!session.shouldRun || [...(await session.processes()).values()].includes(session.ownApp))
      return;
    await this.check();
    // A step may have stopped it meanwhile.
    if (!session.shouldRun) return;
    session.shouldRun = false;
    throw session.fault(`${session.ownApp} stopped running, though no step stopped it`, []);
  }
}
