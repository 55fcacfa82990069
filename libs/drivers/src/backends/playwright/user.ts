import { AppFault } from '@matinee/replay';
import type { BrowserContext, Page } from 'playwright-core';
import { ignore } from '../../base/errors.ts';
import type { Tab } from './tab.ts';

const maxOpenTabs = 20;

export type NewTab<Own extends Tab> = (id: string, page: Page) => Own;

interface UserEvents {
  newPage: () => Promise<Page>;
  onChange: () => void;
  onFlood: (reason: Error) => void;
}

/** One browser context, its tabs, and which of them is driven. */
export class User<Own extends Tab = Tab> {
  tabs: Own[] = [];
  private chosen?: Own;
  private opening?: Promise<Own>;
  private opened = 0;

  constructor(
    readonly name: string,
    readonly context: BrowserContext,
    private readonly events: UserEvents,
    private readonly newTab: NewTab<Own>,
  ) {
    context.on('page', (page) => this.tabOf(page));
  }

  /** The tab that is driven. It is a closed one only when no other is left. */
  get tab(): Own {
    if (!this.chosen) throw new Error('No tab has been opened');
    return this.chosen;
  }

  choose(tab: Own): void {
    this.chosen = tab;
    this.events.onChange();
  }

  /** The current tab, or a new one in place of one that is spent. */
  async usableTab(): Promise<Own> {
    const old = this.chosen;
    if (old && !old.isSpent) return old;
    this.opening ??= this.events.newPage().then((page) => this.tabOf(page));
    const tab = await this.opening.finally(() => (this.opening = undefined));
    await tab.mainWorld();
    this.choose(tab);
    void old?.page.close().catch(ignore);
    return tab;
  }

  tabOf(page: Page): Own {
    const known = this.tabs.find((tab) => tab.page === page);
    if (known) return known;
    const tab = this.newTab(`${this.name}-${(this.opened += 1)}`, page);
    if (page.isClosed()) return tab;
    this.tabs.push(tab);
    page.on('popup', (popup) => (this.tabOf(popup).opener = tab));
    page.on('framenavigated', (frame) => {
      if (!frame.parentFrame()) this.events.onChange();
    });
    page.on('close', () => this.remove(tab));
    if (this.tabs.length > maxOpenTabs)
      this.events.onFlood(new AppFault(`The page opened more than ${maxOpenTabs} tabs`));
    this.events.onChange();
    return tab;
  }

  private remove(tab: Own): void {
    this.tabs = this.tabs.filter((other) => other !== tab);
    for (const other of this.tabs) if (other.opener === tab) other.opener = tab.opener;
    if (this.chosen === tab) this.chosen = tab.opener ?? this.tabs.at(-1) ?? tab;
    this.events.onChange();
  }
}
