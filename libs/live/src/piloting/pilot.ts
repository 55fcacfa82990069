import { addressContains, messageOf } from '@matinee/basics';
import { facet } from '@matinee/replay';
import { describeStep, describeTarget } from '@matinee/steps';
import pTimeout from 'p-timeout';
import type { Actor } from '../actor.ts';
import { currentTab } from '../engine.ts';
import type { Performer } from '../performer.ts';
import type { LiveReply, LiveRequest } from '../protocol/index.ts';
import { aimedSteps, refIn, type StepsRequest } from '../protocol/piloting.ts';
import { relativeAddress } from '../recorder/addresses.ts';
import type { Stage } from '../stage.ts';
import { asTemplates } from '../texts.ts';
import { Lookout } from './lookout.ts';
import { Mocks } from './mocks.ts';
import { NetworkCapture } from './network-capture.ts';
import { pictureOf } from './picture.ts';
import { Refs } from './refs.ts';
import { Traffic } from './traffic.ts';

const waitingMs = 5000;
const maxValue = 200_000;
const readsNoPage = /^(Emulation|Network|Performance|Log|Animation)\./;

interface Outcome {
  done: string[];
  notes: string[];
  error?: string;
}

/** Carries out the commands of a program that drives the page by refs. */
export class Pilot {
  readonly lookout: Lookout;
  private readonly refs: Refs;
  private readonly mocks: Mocks;

  constructor(
    private readonly stage: Stage,
    private readonly actor: Actor,
    private readonly performer: Performer,
  ) {
    this.refs = new Refs(stage.driver);
    this.lookout = new Lookout(stage, this.refs);
    this.mocks = new Mocks(stage, performer);
  }

  async act(request: LiveRequest<'act'>): Promise<LiveReply<'act'>> {
    const { driver, secrets, prompts } = this.stage;
    if (!prompts.dialog) await prompts.untilDialog(this.lookout.prepare());
    const traffic = new Traffic(driver);
    try {
      const { done, notes, error } = await this.perform(request);
      if (error !== undefined) throw new Error(error);
      const hasActed = aimedSteps(request).some(({ type }) => !/^(assert|extract)/.test(type));
      const changes = await this.lookout.changes(hasActed ? traffic : undefined);
      const told = [...notes.map(secrets.hideIn), ...(changes.notes ?? [])];
      const problems = traffic.problems(secrets.hideInRecord, secrets.echoes.hide);
      return {
        done: done.map(secrets.hideIn),
        ...changes,
        notes: told.length > 0 ? told : undefined,
        problems: problems.length > 0 ? problems : undefined,
      };
    } finally {
      traffic.stop();
    }
  }

  async wait(request: LiveRequest<'wait'>): Promise<LiveReply<'wait'>> {
    const { timeoutMs = waitingMs } = request;
    const { driver } = this.stage;
    const began = performance.now();
    const isMet = await this.conditionOf(request);
    for (;;) {
      const found = await isMet();
      const waitedMs = Math.round(performance.now() - began);
      if (found || waitedMs >= timeoutMs) return { found, waitedMs };
      await driver.nextChange(100);
    }
  }

  async tabs({ action = 'list', tab, url }: LiveRequest<'tabs'>): Promise<LiveReply<'tabs'>> {
    const { driver, secrets } = this.stage;
    if (action === 'new') await this.openTab(url);
    else if (action !== 'list') {
      const id = tab ?? (action === 'close' ? currentTab(driver).id : '');
      if (!driver.tabs.list().some((open) => open.id === id))
        throw new Error(`There is no tab "${id}". Give an id from the list.`);
      const change = action === 'close' ? 'close-tab' : 'switch-tab';
      const { error } = await this.actor.act({ action: change, tab: id });
      if (error !== undefined) throw new Error(error);
    }
    return { tabs: secrets.hide(this.lookout.tabs()) };
  }

  async evaluate(request: LiveRequest<'evaluate'>): Promise<LiveReply<'evaluate'>> {
    const { script, waitFor: target, timeoutMs = waitingMs } = request;
    const scripting = facet(this.stage.driver, 'script');
    if (target !== undefined && !(await this.wait({ target, timeoutMs })).found)
      throw new Error(
        `${refIn(target) ?? describeTarget(await this.refs.target(target))} didn't show within ${timeoutMs} ms`,
      );
    await this.beforeScript();
    return this.within(timeoutMs, scripting.evaluate(script, {}));
  }

  async cdp({ method, params }: LiveRequest<'cdp'>): Promise<LiveReply<'cdp'>> {
    if (!readsNoPage.test(method)) {
      const { bound } = this.performer.runner;
      await this.beforeScript(true);
      // These reach later documents, and frames of other origins.
      if (/^(Runtime|DOM|Page\.addScript)/.test(method)) bound.noteLastingScript();
    }
    return this.within(30_000, facet(this.stage.driver, 'devTools').send(method, params));
  }

  async locators({
    ref,
    limit = 30,
    ...query
  }: LiveRequest<'locators'>): Promise<LiveReply<'locators'>> {
    const { driver, secrets } = this.stage;
    if (ref !== undefined) await this.refs.element(ref);
    const handle = ref === undefined ? undefined : this.refs.handleOf(ref);
    const { locators, total } = await driver.authoring.locators({ ...query, handle, limit });
    const rest = total - locators.length;
    return {
      locators: locators.map(({ handle: own, frame, ...locator }) => ({
        ref: this.refs.of(own),
        ...secrets.hide({ ...locator, frame: frame && asTemplates(frame) }),
      })),
      cut: rest > 0 ? `${rest} more. Give a selector, or raise the limit.` : undefined,
    };
  }

  captureNetwork(request: LiveRequest<'captureNetwork'>): Promise<LiveReply<'captureNetwork'>> {
    const { script } = request;
    return new NetworkCapture(this.stage, this.mocks, request).during(async () => {
      if (script === undefined) {
        const { done, error } = await this.perform(request);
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
    const target = ref === undefined ? undefined : (await this.refs.element(ref)).target;
    const picture = await pictureOf(this.stage.driver, { target, fullPage });
    return { contentType: 'image/jpeg', data: picture.toString('base64') };
  }

  private async beforeScript(reachesFrames = false): Promise<void> {
    const { driver } = this.stage;
    for (const until = performance.now() + waitingMs; performance.now() < until;) {
      const page = await driver.navigation.location();
      if (page) {
        await this.performer.runner.bound.beforeScript(page, '', reachesFrames);
        return;
      }
      await driver.nextChange(100);
    }
    throw new Error('The page is being replaced');
  }

  private async perform(request: StepsRequest): Promise<Outcome> {
    const steps = aimedSteps(request);
    const outcome: Outcome = { done: [], notes: [] };
    for (const [index, aimed] of steps.entries()) {
      const { action, result, error } = await this.refs
        .durable(aimed)
        .then((step) => this.actor.act({ step, record: request.record }))
        .catch((thrown: unknown): LiveReply<'action'> => ({ error: messageOf(thrown) }));
      if (!action) {
        const place = `Step ${index + 1} of ${steps.length} failed${index > 0 ? ', after the earlier ones were done' : ''}: `;
        return { ...outcome, error: `${steps.length > 1 ? place : ''}${error}` };
      }
      outcome.done.push(describeStep(action));
      outcome.notes.push(...(result?.notes ?? []));
    }
    return outcome;
  }

  private async conditionOf({
    target,
    url,
    hidden = false,
  }: LiveRequest<'wait'>): Promise<() => Promise<boolean>> {
    const { driver } = this.stage;
    const ref = refIn(target);
    const shows = async (): Promise<boolean | undefined> => {
      if (target === undefined) {
        const page = await driver.navigation.location();
        return page && (!url || addressContains(page.url, url, hidden));
      }
      const element =
        ref === undefined ? undefined : await driver.authoring.recall(this.refs.handleOf(ref));
      if (typeof element === 'string') return false;
      const found = await driver.find(
        element?.target ?? this.performer.expand(await this.refs.target(target)),
        { purpose: 'list', inPart: hidden },
      );
      // A lost scope, or a page that is still arriving, doesn't show that anything has gone.
      if (found.state !== 'found') return undefined;
      return found.visible.length > 0 || (found.loading || found.unseen ? undefined : false);
    };
    return async () => (await shows()) === !hidden;
  }

  private async openTab(url: string | undefined): Promise<void> {
    const { driver } = this.stage;
    if (!/^https?:/.test(URL.parse(url ?? '', driver.navigation.url())?.protocol ?? '') || !url)
      throw new Error('A new tab needs a "url" that begins with http, https or /');
    const known = new Set(driver.tabs.list().map(({ id }) => id));
    // Relative where it can be, so that the test runs on other hosts too.
    const address = relativeAddress(url, URL.parse(driver.navigation.url())?.origin);
    const script = `void window.open(${JSON.stringify(address)})`;
    const { error } = await this.perform({ step: { type: 'evaluate', script } });
    if (error !== undefined) throw new Error(error);
    for (const until = performance.now() + 30_000; performance.now() < until;) {
      const opened = driver.tabs.list().find(({ id }) => !known.has(id));
      if (opened) {
        await this.actor.act({ action: 'switch-tab', tab: opened.id });
        return;
      }
      await driver.nextChange(100);
    }
    throw new Error("The tab didn't open");
  }

  /** What the page gives, with no secret, unless it takes too long. */
  private async within(ms: number, work: Promise<unknown>): Promise<LiveReply<'evaluate'>> {
    const message = new Error(`The page gave no answer within ${ms} ms`);
    const value = await pTimeout(work, { milliseconds: ms, message });
    const json = JSON.stringify(this.stage.secrets.hideAll(value ?? null));
    if (json.length <= maxValue) return { value: JSON.parse(json) as unknown };
    return {
      value: json.slice(0, maxValue),
      cut: `The last ${json.length - maxValue} characters of its JSON.`,
    };
  }
}
