import { AppFault, type DriverOptions, type UiElement } from '@matinee/replay';
import type { Shell } from './adb.ts';
import type { Automator } from './automator.ts';
import { Crashes } from './crashes.ts';
import { is, parseScreen, type Screen, type View } from './tree.ts';
import type { UsedApps } from './used-apps.ts';
import { originOf, refOf } from './views.ts';

interface Link {
  automator: Automator;
  shell: Shell;
}

/** What the system's own apps show of a text message. */
const messageApps = /systemui|messaging|\.mms/;
const mask = '•';
/** It shows the dialog that says an app has stopped. */
const systemPackage = 'android';

/** One device, for the length of one run or session. Each facet of the driver is built on this. */
export class Phone {
  readonly lost = new AbortController();
  readonly crashes: Crashes;
  /** One-time codes. They never leave the driver. */
  readonly codes = new Set<string>();
  /** The fields that a code went into. One that holds a single digit shows a part of it. */
  readonly codeFields = new Set<string>();
  /** Each puts something back as it was found. */
  readonly cleanups: ((link: Link) => Promise<unknown>)[] = [];
  /** What was put into each field. */
  readonly filled = new Map<string, string>();
  /** What each element's row said when it was found. */
  readonly rows = new WeakMap<UiElement, string>();
  /** The test's app, and those that its steps have opened by name. A crash of any fails the step. */
  readonly opened = new Set<string>();
  /** So does a crash of these, in which its steps have found their targets. */
  readonly visited = new Set<string>();
  app?: string;
  /** Set where the device may serve another namespace next. */
  usedApps?: UsedApps;
  /** The app that a step last opened, or found its target in. */
  workingIn?: string;
  /** The only apps that can be read, besides the test's own. */
  allowlist?: { origins: string[]; onRefusal: (origin: string) => void };
  /** The run's proxy, if its traffic goes through one. */
  proxy?: { problem?: string; rules: { checkRules: () => void } };
  /** The test's app was started, and no step has stopped it. */
  shouldRun = false;
  private refused?: string;

  constructor(
    readonly serial: string,
    private readonly link: Link,
    readonly options: DriverOptions,
    /** By the device's own clock, in seconds since the epoch. */
    readonly startedAt: number,
    /** It is somebody's own, so its messages are not read and no app's data is cleared. */
    readonly isPersonal = false,
  ) {
    this.app = options.app?.package;
    this.crashes = new Crashes(this);
  }

  /** Nothing reaches a device that may already be another run's. */
  get automator(): Automator {
    this.lost.signal.throwIfAborted();
    return this.link.automator;
  }

  readonly shell: Shell = async (...words) => {
    this.lost.signal.throwIfAborted();
    return this.link.shell(...words);
  };

  get ownApp(): string {
    if (this.app === undefined) throw new Error('The test names no "app"');
    return this.app;
  }

  /** The name of each process, by its id. */
  async processes(): Promise<Map<string, string>> {
    const table = await this.shell('ps', '-A', '-o', 'PID,NAME');
    return new Map(
      [...table.matchAll(/(\d+) +([\w.]+)/g)].map(([, id = '', name = '']) => [id, name]),
    );
  }

  /** Also where an app has put their digits in groups. */
  hideCodes(text: string): string {
    return [...this.codes].reduce(
      (rest, code) =>
        rest.replaceAll(new RegExp(code.split('').join(String.raw`[\s-]{0,3}`), 'g'), (found) =>
          mask.repeat(found.length),
        ),
      text,
    );
  }

  /** The screen as it is, codes and all. */
  async rawScreen(): Promise<Screen> {
    const screen = parseScreen(await this.automator.getPageSource());
    const front = screen.views[0]?.package;
    if (front) await this.usedApps?.note(front);
    return screen;
  }

  /** The fault is the test's and not the app's, so the run is broken. */
  checkRules(): void {
    this.proxy?.rules.checkRules();
    if (this.proxy?.problem) throw new Error(this.proxy.problem);
  }

  /** Rejects if the app has crashed or hangs, or a network rule couldn't be obeyed. */
  async screen({ evenIfStopped = false } = {}): Promise<Screen> {
    const screen = await this.rawScreen();
    for (const box of this.codeBoxesOn(screen)) box.text = box.attributes.text = mask;
    for (const view of screen.views) this.hideCodesIn(view);
    if (!evenIfStopped) {
      this.checkRules();
      await this.crashes.checkScreen(screen);
    }
    return this.withinAllowlist(screen);
  }

  /** A password field shows only dots, which stand for what was put in if there are as many. */
  valueOf(field: View): string {
    const filled = this.filled.get(refOf(field));
    return is(field, 'password') && filled?.length === field.text.length ? filled : field.text;
  }

  /** Ends the run's hold on the device, and undoes what it changed, last thing first. */
  async cleanUp(): Promise<void> {
    this.lost.abort(new Error('The device was released'));
    for (const undo of this.cleanups.toReversed()) await undo(this.link).catch(() => undefined);
  }

  showsCode({ text, description, package: owner }: View): boolean {
    const words = `${text} ${description}`;
    return this.hideCodes(words) !== words || (messageApps.test(owner) && /\d{4}/.test(words));
  }

  /** The views that spell a code with one digit in each. */
  codeBoxesOn({ views }: Screen): View[] {
    const boxes = views.filter(({ text }) => /^\d$/.test(text));
    const digits = boxes.map(({ text }) => text).join('');
    const whole = [...this.codes].flatMap((code) =>
      [...digits.matchAll(new RegExp(code, 'g'))].flatMap(({ index }) =>
        boxes.slice(index, index + code.length),
      ),
    );
    return [...whole, ...boxes.filter((box) => this.codeFields.has(refOf(box)))];
  }

  fault(what: string, log: string[]): AppFault {
    return new AppFault([what, ...log.map((line) => `  ${this.hideCodes(line)}`)].join('\n'));
  }

  /** No step can find or touch what isn't in the tree. */
  private withinAllowlist(screen: Screen): Screen {
    const { allowlist, app } = this;
    const outside = screen.views.find(
      (view) =>
        allowlist &&
        view.package !== app &&
        view.package !== systemPackage &&
        !allowlist.origins.includes(originOf(view)),
    );
    const origin = outside && originOf(outside);
    if (origin && origin !== this.refused) allowlist?.onRefusal(origin);
    this.refused = origin;
    return origin ? { ...screen, views: [], withheld: origin } : screen;
  }

  private hideCodesIn(view: View): void {
    if (!this.showsCode(view)) return;
    const hide = (text: string): string =>
      messageApps.test(view.package)
        ? text.replaceAll(/\d{4,}/g, (digits) => mask.repeat(digits.length))
        : this.hideCodes(text);
    view.text = view.attributes.text = hide(view.text);
    view.description = view.attributes['content-desc'] = hide(view.description);
  }
}
