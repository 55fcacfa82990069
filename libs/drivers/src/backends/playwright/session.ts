import type { StorageState } from '@matinee/steps';
import type { BrowserContext } from 'playwright-core';
import { ignore } from '../../base/errors.ts';
import { UserSession } from '../../web/session.ts';
import { overflows } from './cdp/message-limit.ts';
import type { Contexts } from './context.ts';
import { userContextOf } from './internals.ts';
import { restoreWebStorage } from './storage.ts';
import type { Tab } from './tab.ts';
import { type NewTab, User } from './user.ts';

/** The users of one run. Each facet of the driver is built on this. */
export class Session<Own extends Tab = Tab> extends UserSession<User<Own>> {
  private closing?: Promise<void>;

  constructor(
    readonly contexts: Contexts,
    private readonly newTab: NewTab<Own>,
  ) {
    super();
  }

  get tab(): Own {
    return this.user.tab;
  }

  close(reason = new Error('The browser was closed'), keepFor?: string): Promise<void> {
    this.lost.abort(reason);
    this.closing ??= this.contexts.close(keepFor).catch(ignore);
    return this.closing;
  }

  protected async openUser(name: string, storageState?: StorageState): Promise<User<Own>> {
    const context: BrowserContext = await this.contexts.open(storageState);
    context.on('close', () => void this.close(new Error('The browser stopped unexpectedly')));
    const ownId = userContextOf(context);
    const stopListening = overflows.add(({ contextId, reason }) => {
      if (contextId !== undefined && contextId === ownId) void this.close(reason);
    });
    this.lost.signal.addEventListener('abort', stopListening);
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
    if (storageState) await restoreWebStorage(tab, storageState, this.contexts.isReused(context));
    return user;
  }
}
