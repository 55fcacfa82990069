import { addressContains, messageOf } from '@matinee/basics';
import { facet } from '@matinee/replay';
import { describeTarget, type Target } from '@matinee/steps';
import pTimeout from 'p-timeout';
import type { InputHandler } from './acting/input-handler.ts';
import { liveTimeoutMs, type StepExecutor } from './acting/step-executor.ts';
import type { SessionContext } from './context.ts';
import { currentTab, poll } from './live-driver.ts';
import { Mocks } from './network/mocks.ts';
import { NetworkCapture } from './network/network-capture.ts';
import { type LiveReply, type LiveRequest, refIn, stepsIn } from './protocol/index.ts';
import { screenshotOf } from './reading/screenshot.ts';
import { relativeAddress } from './recorder/addresses.ts';
import { asTemplates } from './texts.ts';

const maxValue = 200_000;
const readsNoPage = /^(Emulation|Network|Performance|Log|Animation)\./;

/** Carries out the commands of a program that drives the page by refs. */
export class PageTools {
  private readonly mocks: Mocks;

  constructor(
    private readonly context: SessionContext,
    private readonly input: InputHandler,
    private readonly executor: StepExecutor,
  ) {
    this.mocks = new Mocks(context, executor);
  }

  async wait(request: LiveRequest<'wait'>): Promise<LiveReply<'wait'>> {
    const { timeoutMs = liveTimeoutMs, hidden = false } = request;
    const began = performance.now();
    const isMet = async (): Promise<boolean> => (await this.shows(request)) === !hidden;
    const found = await poll(this.context.driver, timeoutMs, isMet);
    return { found: found === true, waitedMs: Math.round(performance.now() - began) };
  }

  async changeTabs({ action = 'list', tab, url }: LiveRequest<'tabs'>): Promise<void> {
    const { driver } = this.context;
    if (action === 'new') await this.openTab(url);
    else if (action !== 'list') {
      const id = tab ?? (action === 'close' ? currentTab(driver).id : '');
      if (!driver.tabs.list().some((open) => open.id === id))
        throw new Error(`There is no tab "${id}". Give an id from the list.`);
      const change = action === 'close' ? 'close-tab' : 'switch-tab';
      await this.input.handle({ events: [{ action: change, tab: id }] });
    }
  }

  async evaluate(request: LiveRequest<'evaluate'>): Promise<LiveReply<'evaluate'>> {
    const { script, waitFor: target, timeoutMs = liveTimeoutMs } = request;
    const scripting = facet(this.context.driver, 'script');
    if (target !== undefined && !(await this.wait({ target, timeoutMs })).found)
      throw new Error(
        `${refIn(target) ?? describeTarget(target as Target)} didn't show within ${timeoutMs} ms`,
      );
    await this.beforeScript();
    return this.within(timeoutMs, scripting.evaluate(script, {}));
  }

  async cdp({ method, params }: LiveRequest<'cdp'>): Promise<LiveReply<'cdp'>> {
    if (!readsNoPage.test(method)) {
      const { bound } = this.executor.runner;
      await this.beforeScript(true);
      // These reach later documents, and frames of other origins.
      if (/^(Runtime|DOM|Page\.addScript)/.test(method)) bound.noteLastingScript();
    }
    return this.within(30_000, facet(this.context.driver, 'devTools').send(method, params));
  }

  async locators({
    ref,
    limit = 30,
    ...query
  }: LiveRequest<'locators'>): Promise<LiveReply<'locators'>> {
    const { driver, secrets } = this.context;
    if (ref !== undefined) await this.context.refs.element(ref);
    const handle = ref === undefined ? undefined : this.context.refs.handleOf(ref);
    const { locators, total } = await driver.authoring.locators({ ...query, handle, limit });
    const rest = total - locators.length;
    return {
      locators: locators.map(({ handle: own, frame, ...locator }) => ({
        ref: this.context.refs.of(own),
        ...secrets.hide({ ...locator, frame: frame && asTemplates(frame) }),
      })),
      cut: rest > 0 ? `${rest} more. Give a selector, or raise the limit.` : undefined,
    };
  }

  captureNetwork(request: LiveRequest<'captureNetwork'>): Promise<LiveReply<'captureNetwork'>> {
    const { script } = request;
    return new NetworkCapture(this.context, this.mocks, request).during(async () => {
      if (script === undefined) {
        const { done, error } = await this.executor.run({
          steps: stepsIn(request),
          record: request.record,
        });
        return { done, error };
      }
      const error = await this.evaluate({ script, timeoutMs: 30_000 }).then(
        () => undefined,
        messageOf,
      );
      return { error };
    });
  }

  async mock({ networkRules }: LiveRequest<'mock'>): Promise<LiveReply<'mock'>> {
    await this.mocks.replace(networkRules);
    return { rules: networkRules.length };
  }

  async screenshot({ ref, fullPage }: LiveRequest<'screenshot'>): Promise<LiveReply<'screenshot'>> {
    const target = ref === undefined ? undefined : (await this.context.refs.element(ref)).target;
    const picture = await screenshotOf(this.context.driver, { target, fullPage });
    return { contentType: 'image/jpeg', data: picture.toString('base64') };
  }

  private async beforeScript(reachesFrames = false): Promise<void> {
    const { driver } = this.context;
    const page = await poll(driver, liveTimeoutMs, () => driver.navigation.location());
    if (!page) throw new Error('The page is being replaced');
    await this.executor.runner.bound.beforeScript(page, '', reachesFrames);
  }

  /** Gives undefined while that can't be told. */
  private async shows({
    target,
    url,
    hidden = false,
  }: LiveRequest<'wait'>): Promise<boolean | undefined> {
    const { driver, refs } = this.context;
    if (target === undefined) {
      const page = await driver.navigation.location();
      return page && (!url || addressContains(page.url, url, hidden));
    }
    const ref = refIn(target);
    const element =
      ref === undefined ? undefined : await driver.authoring.recall(refs.handleOf(ref));
    if (typeof element === 'string') return false;
    const wanted = element?.target ?? this.executor.expand(target as Target);
    const found = await driver.find(wanted, { purpose: 'list', inPart: hidden });
    // A lost scope, or a page that is still arriving, doesn't show that anything has gone.
    if (found.state !== 'found') return undefined;
    return found.visible.length > 0 || (found.loading || found.unseen ? undefined : false);
  }

  private async openTab(url: string | undefined): Promise<void> {
    const { driver } = this.context;
    if (!/^https?:/.test(URL.parse(url ?? '', driver.navigation.url())?.protocol ?? '') || !url)
      throw new Error('A new tab needs a "url" that begins with http, https or /');
    const known = new Set(driver.tabs.list().map(({ id }) => id));
    // Relative where it can be, so that the test runs on other hosts too.
    const address = relativeAddress(url, URL.parse(driver.navigation.url())?.origin);
    const script = `void window.open(${JSON.stringify(address)})`;
    const { error } = await this.executor.run({ steps: [{ type: 'evaluate', script }] });
    if (error !== undefined) throw new Error(error);
    const opened = await poll(driver, 30_000, () =>
      driver.tabs.list().find(({ id }) => !known.has(id)),
    );
    if (!opened) throw new Error("The tab didn't open");
    await this.input.handle({ events: [{ action: 'switch-tab', tab: opened.id }] });
  }

  /** What the page gives, with no secret, unless it takes too long. */
  private async within(ms: number, work: Promise<unknown>): Promise<LiveReply<'evaluate'>> {
    const message = new Error(`The page gave no answer within ${ms} ms`);
    const value = await pTimeout(work, { milliseconds: ms, message });
    const json = JSON.stringify(this.context.secrets.hideAll(value ?? null));
    if (json.length <= maxValue) return { value: JSON.parse(json) as unknown };
    return {
      value: json.slice(0, maxValue),
      cut: `The last ${json.length - maxValue} characters of its JSON.`,
    };
  }
}
