import type { StorageState } from '@matinee/steps';
import { Listeners } from '../base/listeners.ts';
import type { WebTab } from './tab.ts';

/** What the neutral parts of a web driver need of one run. */
export interface WebSession {
  /** The tab that is driven. */
  readonly tab: WebTab;
  /** A tab opened, closed, navigated or became current. */
  readonly changes: Listeners<void>;
  readonly lost: AbortController;
  /** What a page of this run last copied, once the clipboard is watched. */
  copied?: string;
  switchUser: (name: string, storageState?: StorageState) => Promise<void>;
}

/** The users of one run, and which of them is driven. An engine says what a user is. */
export abstract class UserSession<User> {
  readonly users = new Map<string, User>();
  readonly changes = new Listeners<void>();
  readonly lost = new AbortController();
  copied?: string;
  protected chosen?: User;
  protected readonly maxUsers: number = 20;
  // Typed as a method, so that a session of a narrower user is also one of a wider.
  private readonly setups: { run(user: User): unknown }[] = [];

  get user(): User {
    if (!this.chosen) throw new Error('No user has been opened');
    return this.chosen;
  }

  /** Runs for each user, before a new one's first navigation. */
  async forEachUser(setup: (user: User) => unknown): Promise<void> {
    this.setups.push({ run: setup });
    for (const user of this.users.values()) await setup(user);
  }

  async switchUser(name: string, storageState?: StorageState): Promise<void> {
    this.chosen = this.users.get(name) ?? (await this.addUser(name, storageState));
    this.changes.emit();
  }

  protected abstract openUser(name: string, storageState?: StorageState): Promise<User>;

  private async addUser(name: string, storageState?: StorageState): Promise<User> {
    if (this.users.size >= this.maxUsers)
      throw new Error(`A run on this engine can have at most ${this.maxUsers} users`);
    const user = await this.openUser(name, storageState);
    this.users.set(name, user);
    for (const setup of this.setups) await setup.run(user);
    return user;
  }
}
