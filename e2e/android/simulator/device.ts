// The state of a simulated phone: its apps, screen, log and inbox.
import { Duplex } from 'node:stream';
import { flat, type View } from './screen.ts';
import { Shop, shop } from './shop.ts';

const launcher = 'com.android.launcher3';

interface Installed {
  versionCode: number;
  versionName: string;
  path: string;
  data: Map<string, Buffer>;
}

export class Device {
  /** Whatever it was asked that a test hasn't taught it. A lenient simulator would pass everything. */
  readonly unknown: string[] = [];
  /** Each shell command, as its words. */
  readonly commands: string[][] = [];
  readonly files = new Map<string, Buffer>();
  readonly packages = new Map<string, Installed>();
  readonly settings = new Map([['system accelerometer_rotation', '1']]);
  readonly granted = new Set<string>();
  readonly inbox: { from: string; body: string; at: number }[] = [];
  readonly log: { at: number; buffer: string; line: string }[] = [];
  /** A fault: the inbox is closed to adb, as on some makers' phones. */
  guardsInbox = false;
  /** How its apps' files can be reached. */
  access: 'debuggable' | 'root' | 'locked' = 'debuggable';
  /** The certificates that its user has installed. */
  readonly trusted: string[] = [];
  /** Opens a stream to a port that `adb reverse` has lent it. */
  reachHost: (port: string) => Duplex = () => new Duplex().destroy(new Error('Not plugged in'));
  /** The port of a desktop Chromium that stands in for Chrome. */
  chromePort?: number;
  isLandscape = false;
  showsKeyboard = false;
  isServerRunning = false;
  front = launcher;
  app?: Shop;
  private dialog?: string;

  install(name: string, versionCode = 1, versionName = `${versionCode}.0`) {
    const data = this.packages.get(name)?.data ?? new Map();
    const path = `/data/app/${name}-${this.log.length}/base.apk`;
    this.stop(name);
    this.packages.set(name, { versionCode, versionName, path, data });
    this.note('I', 'PackageManager', `Installed ${name}`);
  }

  start() {
    const { data, versionCode } = this.packages.get(shop)!;
    this.app ??= new Shop(this, data, versionCode);
    this.front = shop;
    this.note('I', 'ActivityTaskManager', `Displayed ${shop}/.Main`);
    return this.app;
  }

  stop(name: string) {
    if (name.startsWith('io.appium')) this.isServerRunning = false;
    if (name !== shop) return;
    this.app = this.dialog = undefined;
    this.goHome();
  }

  goHome() {
    [this.front, this.showsKeyboard] = [launcher, false];
  }

  note(level: string, tag: string, text: string, buffer = 'main', pid = 4242) {
    const time = new Date().toISOString().slice(5, 23).replace('T', ' ');
    this.log.push({
      at: Date.now(),
      buffer,
      line: `${time}  ${pid}  ${pid} ${level} ${tag}: ${text}`,
    });
  }

  /** With no dialog, as on today's Android. */
  crash(name: string) {
    const lines = [
      'FATAL EXCEPTION: main',
      `Process: ${name}, PID: 4242`,
      'java.lang.IllegalStateException: No price',
      `\tat ${name}.ItemPage.onClick(ItemPage.kt:42)`,
    ];
    for (const line of lines) this.note('E', 'AndroidRuntime', line, 'crash');
    this.stop(name);
  }

  hang(name: string) {
    this.note('E', 'ActivityManager', `ANR in ${name} (${name}/.Main)`, 'system');
    this.dialog = "Shop isn't responding";
  }

  receiveSms(from: string, body: string) {
    this.inbox.push({ from, body, at: Date.now() });
  }

  get screen(): { root: View; owner: string } {
    const [width, height] = this.isLandscape ? [960, 540] : [540, 960];
    const window = (owner: string, children: View[]) => ({
      owner,
      root: {
        class: 'FrameLayout',
        box: [0, 0, width, height],
        children: [
          {
            class: 'FrameLayout',
            id: 'android:id/content',
            box: [0, 40, width, height - 40],
            children,
          },
        ],
      },
    });
    if (this.dialog) {
      return window('android', [
        {
          class: 'TextView',
          id: 'android:id/alertTitle',
          text: this.dialog,
          box: [60, 300, 420, 60],
        },
        {
          class: 'Button',
          id: 'android:id/aerr_close',
          text: 'Close app',
          box: [60, 380, 420, 60],
          onTap: () => this.stop(shop),
        },
      ]);
    }
    const app = this.front === shop ? this.app : undefined;
    // As on a phone, the window behind a dialog is not in the tree.
    if (app?.dialog) return { owner: shop, root: app.dialog };
    if (app) return window(shop, app.views(width, height));
    return window(launcher, [
      { class: 'TextView', text: 'Home screen', box: [40, 100, 300, 60] },
      { class: 'TextView', text: 'Shop', box: [40, 200, 300, 60], onTap: () => this.start() },
    ]);
  }

  get focused() {
    return flat(this.screen.root).find(({ focused }) => focused);
  }

  touch(from: { x: number; y: number }, to = from, heldMs = 0) {
    const { root } = this.screen;
    // The keyboard is in no page source, and takes every touch on it.
    if (this.showsKeyboard && from.y > root.box[3] * 0.35)
      return this.focused?.onText?.(`${this.focused.text}g`);
    const under = flat(root)
      .filter(
        ({ box: [x, y, width, height] }) =>
          from.x >= x && from.x < x + width && from.y >= y && from.y < y + height,
      )
      .toReversed();
    if (Math.hypot(to.x - from.x, to.y - from.y) > 10)
      return under.find(
        ({ onSwipe }) => onSwipe && onSwipe(to.x - from.x, to.y - from.y) !== false,
      );
    const view = under.find(({ onTap }) => onTap);
    return view?.disabled ? undefined : ((heldMs >= 500 && view?.onLongPress) || view?.onTap)?.();
  }

  /** Gives false for a key that it doesn't have. */
  press(key: number) {
    if (key === 3) this.goHome();
    else if (key === 66) this.focused?.onEnter?.();
    else if (key !== 4) return false;
    else if (this.showsKeyboard) this.showsKeyboard = false;
    else if (!this.app?.back()) this.goHome();
    return true;
  }
}
