import type { Cover } from '@matinee/replay';
import { coverScript, CoverReadiness, nextPaintExpression } from '../../../web/cover.ts';
import type { InnerFrame, Realm } from '../internals.ts';
import type { Session } from '../session.ts';
import type { PortableTab } from './tab.ts';

/**
 * No script of ours can run before a page's own here, so a document is covered once it is there.
 * Every frame is asked before and after each picture, which is kept only if none was bare.
 */
class TabCover extends CoverReadiness {
  private bareAt = 0;

  constructor(
    private readonly tab: PortableTab,
    private readonly scripts: string[],
  ) {
    super();
    tab.arrivals.add(() => this.during(this.coverAll()));
    tab.afterShot = () => this.ready();
  }

  override ready(): Promise<void> {
    this.during(this.coverAll());
    return super.ready();
  }

  override heldAt(time: number): boolean {
    return super.heldAt(time) && time > this.bareAt;
  }

  private async coverAll(): Promise<void> {
    await Promise.all(this.tab.frames.map((frame) => this.cover(frame)));
  }

  private async cover(frame: InnerFrame): Promise<void> {
    try {
      const realm = await frame.context('utility');
      if (await this.isCovered(realm)) return;
      for (const [index, script] of this.scripts.entries())
        await realm.rawEvaluateJSON(
          `if ((globalThis.matineeCovers ??= 0) === ${index}) { ${script}; matineeCovers += 1 }`,
        );
      await realm.rawEvaluateJSON(
        `${nextPaintExpression}.then(() => void (globalThis.matineePainted = matineeCovers))`,
      );
      this.painted();
    } catch {
      if (!frame._isDetached()) this.bareAt = Date.now();
    }
  }

  private async isCovered(realm: Realm): Promise<boolean> {
    const foundAt = await realm.rawEvaluateJSON(
      `globalThis.matineePainted === ${this.scripts.length} && lookForSecrets()`,
    );
    if (typeof foundAt === 'number') this.bareAt = Math.max(this.bareAt, foundAt - 1);
    return typeof foundAt === 'number';
  }
}

export function portableCover(session: Session<PortableTab>): Cover {
  const scripts: string[] = [];
  const covers = new WeakMap<PortableTab, TabCover>();
  return {
    start(values, patterns) {
      scripts.push(coverScript(values, patterns));
      return Promise.resolve();
    },
    async ready() {
      const { tab } = session;
      if (scripts.length === 0) return;
      const cover = covers.get(tab) ?? new TabCover(tab, scripts);
      covers.set(tab, cover);
      await cover.ready();
    },
    heldAt: (time) => covers.get(session.tab)?.heldAt(time) ?? scripts.length === 0,
  };
}
