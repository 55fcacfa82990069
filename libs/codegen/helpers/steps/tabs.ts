import type { Page } from '@playwright/test';
import { LateFailure } from '../../../replay/src/step-record.ts';
import { tabAt } from '../../../replay/src/steps/navigation.ts';
import { step } from '../step.ts';

type SetUp = (page: Page) => Promise<void>;

/** Knows each user's current tab. A tab that closes hands back to the one before it. */
export class Tabs {
  private readonly users = new Map<string, [Page, ...Page[]]>();

  private constructor(
    private visited: [Page, ...Page[]],
    private readonly setUp?: SetUp,
  ) {
    this.users.set('default', visited);
  }

  static async start(page: Page, setUp?: SetUp): Promise<Tabs> {
    await setUp?.(page);
    return new Tabs([page], setUp);
  }

  private get current(): Page {
    return this.visited.findLast((page) => !page.isClosed()) ?? this.visited[0];
  }

  async run<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
    const page = this.current;
    try {
      return await work(page);
    } catch (error) {
      if (page === this.current || error instanceof LateFailure) throw error;
      return this.run(work);
    }
  }

  switchTo(url: string, timeout: number): Promise<void> {
    const fields = { type: 'wait', title: 'Switch to a tab', timeout };
    return step(this.current, fields, async (context) => {
      const list = (): object[] =>
        this.current
          .context()
          .pages()
          .map((page) => ({ page, url: page.url(), current: page === this.current }));
      const tab: object = await tabAt({ ...context, driver: { tabs: { list } } } as never, url);
      this.visited.push((tab as { page: Page }).page);
    });
  }

  async close(timeout: number, url?: string): Promise<void> {
    if (url) await this.switchTo(url, timeout);
    const page = this.current;
    await step(page, { type: 'closeTab', title: 'Close a tab', timeout }, async (context) => {
      if (page.isClosed()) throw new Error('There is no open tab to close');
      await context.settling.finishWrites(context);
      await context.beforeInput();
      await page.close();
    });
  }

  async switchUser(user: string, storageState?: string): Promise<void> {
    let visited = this.users.get(user);
    if (!visited) {
      const context = await this.current.context().browser()?.newContext({ storageState });
      if (!context) throw new Error('This browser has only one user');
      visited = [await context.newPage()];
      await this.setUp?.(visited[0]);
      this.users.set(user, visited);
    }
    this.visited = visited;
  }
}
