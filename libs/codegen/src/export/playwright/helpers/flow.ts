import type { Helper } from './helper.ts';

export const flowHelpers = {
  allowFail: {
    code: `
/** Notes a failure in the report and goes on. Says whether the step passed. */
async function allowFail(step: () => Promise<void>) {
  try {
    await step();
    return true;
  } catch (error) {
    test.info().annotations.push({ type: 'allowed failure', description: String(error) });
    return false;
  }
}`,
  },
  dismissOverlay: {
    code: `
/** Whenever the first locator shows, in any tab, clicks the second. */
async function dismissOverlay(first: Page, locate: (page: Page) => [Locator, Locator]) {
  function watch(page: Page) {
    const [overlay, button] = locate(page);
    // The page behind an overlay often has a button of the same name.
    return page.addLocatorHandler(overlay, async () =>
      ((await button.count()) > 1 ? overlay.locator(button) : button).click(),
    );
  }
  first.context().on('page', (page) => watch(page).catch(() => {}));
  await watch(first);
}`,
  },
  onEachContext: {
    code: `
function onEachContext(watch: (context: BrowserContext) => void) {
  test.beforeEach(({ browser, context }) => {
    watch(context);
    browser.on('context', watch);
  });
  test.afterEach(({ browser }) => void browser.off('context', watch));
}`,
  },
  onEachPage: {
    needs: ['onEachContext'],
    code: `
function onEachPage(watch: (page: Page) => void) {
  onEachContext((context) => context.on('page', watch).pages().forEach(watch));
}`,
  },
  answered: {
    needs: ['answerNextDialog'],
    code: `
/** Gives a step's dialog time to show, and keeps its answer from any later one. */
async function answered() {
  await expect.poll(() => answer, { timeout: 2000 }).toBeUndefined().catch(() => {});
  answerNextDialog(undefined);
}`,
  },
  answerNextDialog: {
    needs: ['onEachContext', 'secondThoughts'],
    code: `
let answer: { accept: boolean; text?: string } | undefined;
const answerNextDialog = (next: typeof answer) => (answer = next);

// An alert is accepted. A question that the test has no answer for fails it.
onEachContext((context) =>
  context.on('dialog', async (dialog) => {
    const given = answer ?? (/alert|beforeunload/.test(dialog.type()) ? { accept: true } : undefined);
    answerNextDialog(undefined);
    if (!given) throw new Error(\`No answer for the dialog "\${dialog.message()}"\`);
    await (given.accept ? dialog.accept(given.text ?? dialog.defaultValue()) : dialog.dismiss());
  }),
);
// The last step can raise one a moment later.
test.afterEach(secondThoughts);`,
  },
  Tabs: {
    code: `
/** Knows each user's current tab. A tab that closes hands back to the one before it. */
class Tabs {
  private users = new Map<string, Page[]>();
  private visited: Page[] = [];
  private setUp = async (_page: Page) => {};

  static async start(page: Page, setUp?: (page: Page) => Promise<void>) {
    const tabs = new Tabs();
    tabs.setUp = setUp ?? tabs.setUp;
    tabs.users.set('default', (tabs.visited = [page]));
    await tabs.setUp(page);
    return tabs;
  }

  private get current() {
    return this.visited.findLast((page) => !page.isClosed()) ?? this.visited[0];
  }

  async run<Result>(step: (page: Page) => Promise<Result>): Promise<Result> {
    const page = this.current;
    try {
      return await step(page);
    } catch (error) {
      if (page === this.current) throw error;
      return this.run(step);
    }
  }

  async switchTo(url: string, timeout: number) {
    const find = () => this.current.context().pages().findLast((page) => page.url().includes(url));
    await expect.poll(find, { message: \`a tab at \${url}\`, timeout }).toBeDefined();
    this.visited.push(find()!);
  }

  async close(timeout: number, url?: string) {
    if (url) await this.switchTo(url, timeout);
    await this.current.close();
  }

  async switchUser(user: string, storageState?: string) {
    if (!this.users.has(user)) {
      const context = await this.current.context().browser()!.newContext({ storageState });
      const page = await context.newPage();
      await this.setUp(page);
      this.users.set(user, [page]);
    }
    this.visited = this.users.get(user)!;
  }
}`,
  },
} satisfies Record<string, Helper>;
