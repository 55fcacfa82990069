import { containsWhole } from '@matinee/basics';
import type { Arrival, TabInfo } from '../driver/facets.ts';
import { StepFailure } from '../failure.ts';
import { resolveAddress } from '../settings.ts';
import { NotYet } from '../step-deadline.ts';
import { listed, quote } from '../wording.ts';
import { facet, type Handler, type Handlers, type StepContext } from './context.ts';

export function checkStatus(
  subject: string,
  status: number | undefined,
  wanted: number | undefined,
): void {
  if (wanted === undefined ? (status ?? 0) < 400 : status === wanted) return;
  const expected = wanted === undefined ? 'a status below 400' : `status ${wanted}`;
  const finding = status === undefined ? 'no request was made' : `it answered ${status}`;
  throw new StepFailure(`Expected ${subject} to answer with ${expected}, but ${finding}`, {
    expected,
    actual: String(status ?? 'none'),
  });
}

const checkArrival = ({ url, status }: Arrival, wanted?: number): void =>
  checkStatus(url, status, wanted);

const move: Handler<'back' | 'forward' | 'reload'> = async (step, context) => {
  const arrival = await facet(context.driver, 'navigation').move(
    step.type,
    context.deadline.leftMs,
  );
  if (!arrival) throw new StepFailure(`There is no page to go ${step.type} to`);
  checkArrival(arrival, step.status);
};

export function tabAt({ driver, deadline }: StepContext, part: string): Promise<TabInfo> {
  const began = deadline.elapsedMs;
  return deadline.until(`a tab whose address contains ${quote(part)}`, () => {
    const tabs = facet(driver, 'tabs').list();
    const matches = tabs.filter(({ url }) => containsWhole(url, part));
    const other = matches.findLast(({ current }) => !current);
    // The current tab is seldom the one that is meant, so a new one gets a moment to open.
    const isSettled = deadline.elapsedMs - began >= Math.min(1000, deadline.timeoutMs / 2);
    const tab = other ?? (isSettled ? matches[0] : undefined);
    return tab ?? new NotYet(`the open tabs are ${listed(tabs.map(({ url }) => url)) || 'none'}`);
  });
}

export const navigationSteps: Handlers<
  'goto' | 'back' | 'forward' | 'reload' | 'switchTab' | 'closeTab' | 'switchUser'
> = {
  async goto(step, context, written) {
    const { driver, variables, deadline } = context;
    const url = resolveAddress(step.url, variables.baseUrl);
    variables.allow(variables.secretsIn(written.url), url);
    await context.bound?.beforeUse(variables.bound(variables.secretsIn(written.url)));
    context.trafficLog.sites.add(url);
    checkArrival(await facet(driver, 'navigation').goto(url, deadline.leftMs), step.status);
  },
  back: (step, context, written) => context.driver.device?.back() ?? move(step, context, written),
  forward: move,
  reload: move,

  async switchTab(step, context) {
    await facet(context.driver, 'tabs').switchTo((await tabAt(context, step.url)).id);
  },

  async closeTab(step, context) {
    const tabs = facet(context.driver, 'tabs');
    const tab =
      step.url === undefined
        ? tabs.list().find(({ current }) => current)
        : await tabAt(context, step.url);
    if (!tab) throw new StepFailure('There is no open tab to close');
    await tabs.close(tab.id);
  },

  async switchUser({ user, storageStateId }, { driver, storageStates }) {
    if (storageStateId !== undefined && !Object.hasOwn(storageStates, storageStateId))
      throw new Error(`The saved sign-in "${storageStateId}" is not available`);
    await facet(driver, 'users').switchTo(
      user,
      storageStateId === undefined ? undefined : storageStates[storageStateId],
    );
  },
};
