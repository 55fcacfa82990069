import { snapshotsOf } from '@matinee/replay';
import pLimit from 'p-limit';
import { currentTab, type LiveDriver } from './live-driver.ts';
import type { LiveEvent } from './protocol/index.ts';

const maxFps = 30;
const maxCatchUps = 5;

/** What a viewer sees of the browser: its frames, its address and its tabs. */
export class Screen {
  /** Whether a new tab comes to the front, as it does for a person. In a replay it never does. */
  followsNewTabs = false;
  private readonly titles = new Map<string, string>();
  private readonly seenTabs = new Set<string>();
  private lastPage = '';
  private lastFrame?: Buffer;
  private zoom?: number;
  private isWatched = false;
  private isCatchingUp = false;
  private readonly inOrder = pLimit(1);
  private stopCast?: () => Promise<void>;

  constructor(
    private readonly driver: LiveDriver,
    private readonly onFrame: (jpeg: Buffer) => void,
    private readonly emit: (event: LiveEvent) => void,
  ) {
    this.seenTabs.add(currentTab(driver).id);
    driver.tabs.onChange(() => {
      this.followNewTab();
      this.announce();
    });
  }

  setTitle(tab: string, title: string): void {
    this.titles.set(tab, title);
    this.announce();
  }

  watch(on: boolean): void {
    if (on) {
      this.lastPage = '';
      this.announce();
      if (this.lastFrame) this.onFrame(this.lastFrame);
    }
    if (on === this.isWatched) return;
    this.isWatched = on;
    this.lastFrame = undefined;
    void this.inOrder(async () => {
      await this.stopCast?.();
      this.stopCast = on ? await this.cast() : undefined;
    });
  }

  private cast(): Promise<() => Promise<void>> {
    return (this.driver.screencast ?? snapshotsOf(this.driver)).start(
      { maxFps },
      ({ jpeg, at, zoom = 1 }) => {
        if (zoom !== (this.zoom ?? 1)) {
          this.zoom = zoom;
          this.announce();
        }
        if (this.driver.cover?.heldAt(at) === false) void this.catchUp();
        else this.show(jpeg);
      },
    );
  }

  private show(jpeg: Buffer): void {
    if (this.isWatched) this.onFrame((this.lastFrame = jpeg));
  }

  /** A new tab paints before its secrets are covered, and may then stand still and send no other frame. */
  private async catchUp(): Promise<void> {
    if (this.isCatchingUp) return;
    this.isCatchingUp = true;
    const { driver } = this;
    for (let tries = 0; tries < maxCatchUps && this.isWatched; tries++) {
      await driver.cover?.ready().catch(() => {});
      const { lastFrame } = this;
      const at = Date.now();
      const jpeg = await driver.screenshot({ format: 'jpeg' }).catch(() => undefined);
      if (!jpeg || driver.cover?.heldAt(at) === false) continue;
      if (this.lastFrame === lastFrame) this.show(jpeg);
      break;
    }
    this.isCatchingUp = false;
  }

  /** A tab that only turns into a download never gets an address. */
  private followNewTab(): void {
    for (const { id, url } of this.driver.tabs.list()) {
      if (this.seenTabs.has(id) || !/^(https?|blob):/.test(url)) continue;
      this.seenTabs.add(id);
      if (this.followsNewTabs) void this.driver.tabs.switchTo(id);
    }
  }

  private announce(): void {
    const tabs = this.driver.tabs.list().map(({ id, url, current: active }) => ({
      id,
      url,
      title: this.titles.get(id) ?? '',
      active,
    }));
    const { url = '', title = '' } = tabs.find(({ active }) => active) ?? {};
    const page = JSON.stringify([tabs, this.zoom]);
    if (page === this.lastPage) return;
    this.lastPage = page;
    this.emit({
      type: 'page',
      url,
      title,
      tabs,
      zoom: this.zoom,
      ...(!this.driver.screencast && { snapshots: true }),
    });
  }
}
