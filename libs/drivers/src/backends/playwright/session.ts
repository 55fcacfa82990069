import type { StorageState } from '@matinee/steps';
import type { BrowserContext } from 'playwright-core';
import { ignore } from '../../base/errors.ts';
import { Listeners } from '../../base/listeners.ts';
import { maxUsers, type WebSession } from '../../web/session.ts';
import { overflows } from './cdp/message-limit.ts';
import type { Contexts } from './context.ts';
import { userContextOf } from './internals.ts';
import { restoreSessionStorage } from './storage.ts';
import type { Tab } from './tab.ts';
import { type NewTab, User } from './user.ts';

/** The users of one run. Each facet of the driver is built on this. */
export class Session<Own extends Tab = Tab> implements WebSession {
  readonly users = new Map<string, User<Own>>();
  readonly changes = new Listeners<void>();
  readonly lost = new AbortController();
  copied?: string;
  private readonly setups: ((user: User) => unknown)[] = [];
  private chosen?: User<Own>;
  private closing?: Promise<void>;

  constructor(
    readonly contexts: Contexts,
    private readonly newTab: NewTab<Own>,
  ) {}

  get user(): User<Own> {
    if (!this.chosen) throw new Error('No user has been opened');
    return this.chosen;
  }

  get tab(): Own {
    return this.user.tab;
  }

  /** Runs for each user, before a new one's first navigation. */
  async forEachUser(setup: (user: User) => unknown): Promise<void> {
    this.setups.push(setup);
    for (const user of this.users.values()) await setup(user);
  }

  async switchUser(name: string, storageState?: StorageState): Promise<void> {
    this.chosen = this.users.get(name) ?? (await this.openUser(name, storageState));
    this.changes.emit();
  }

  close(reason = new Error('The browser was closed')): Promise<void> {
    this.lost.abort(reason);
    this.closing ??= this.contexts.close().catch(ignore);
    return this.closing;
  }

  private async openUser(name: string, storageState?: StorageState): Promise<User<Own>> {
    if (this.users.size >= maxUsers) throw new Error(`A run can have at most ${maxUsers} users`);
    const context: BrowserContext = await this.contexts.open(storageState);
    context.on('close', () => void this.close(new Error('The browser stopped unexpectedly')));
    const ownId = userContextOf(context);
    const stopListening = overflows.add(({ contextId, reason }) => {
      if (contextId !== undefined && contextId === ownId) void this.close(reason);
    });
    context.on('close', stopListening);
    const user = new User(
      name,
      context,
      {
        newPage: () => this.contexts.newPage(context),
        onChange: () => {
          if (this.chosen) this.changes.emit();
        },
        onFlood: (reason) => void this.close(reason),
      },
      this.newTab,
    );
    const tab = await user.usableTab();
    if (storageState) await restoreSessionStorage(tab, storageState);
    this.users.set(name, user);
    for (const setup of this.setups) await setup(user);
    return user;
  }
}
