import { escapeTemplate, type Step } from '@matinee/steps';
import { currentTab, type LiveDriver } from '../live-driver.ts';
import { tellingPart } from './addresses.ts';

/** Knows which tab a replay of the recording so far would be in. */
export class TabTracker {
  private tab: string;
  private readonly handedBackTo = new Map<string, string>();

  /** In a window, a tab that a person closed looks like one that closed itself. */
  constructor(
    private readonly driver: LiveDriver,
    inWindow: boolean,
  ) {
    let shown = (this.tab = currentTab(driver).id);
    driver.tabs.onChange(() => {
      const { id } = currentTab(driver);
      if (!inWindow && !driver.tabs.list().some((tab) => tab.id === shown))
        this.handedBackTo.set(shown, id);
      shown = id;
    });
  }

  isIn(tab: string): boolean {
    let current = this.tab;
    while (current !== tab && this.handedBackTo.has(current))
      current = this.handedBackTo.get(current) ?? '';
    return current === tab;
  }

  /** The replay gets there with no step of its own. */
  arriveIn(tab: string): void {
    this.tab = tab;
  }

  /** The step that takes a replay to a tab, unless it is there already. */
  enter({ id, url }: { id: string; url: string }): Step | undefined {
    const isThere = this.isIn(id);
    this.tab = id;
    if (isThere) return undefined;
    const others = this.driver.tabs.list().flatMap((tab) => (tab.id === id ? [] : tab.url));
    return { type: 'switchTab', url: escapeTemplate(tellingPart(url, others)) };
  }
}
