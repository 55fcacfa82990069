import type { Page } from '@playwright/test';
import { containsWhole } from '../../../basics/src/words.ts';
import { NotYet } from '../../../replay/src/patience.ts';
import { LateFailure } from '../../../replay/src/step-record.ts';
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
    return step(
      this.current,
      { type: 'wait', title: 'Switch to a tab', timeout },
      async ({ patience }) => {
        // The current tab is seldom the one that is meant, so a new one gets a moment to open.
        const othersUntil = performance.now() + Math.min(1000, timeout / 2);
        const tab = await patience.until(`a tab whose address contains ${url}`, () => {
          const matches = this.current
            .context()
            .pages()
            .filter((page) => containsWhole(page.url(), url));
          const own = performance.now() > othersUntil ? matches[0] : undefined;
          return (
            matches.findLast((page) => page !== this.current) ?? own ?? new NotYet('there is none')
          );
        });
        this.visited.push(tab);
      },
    );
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
