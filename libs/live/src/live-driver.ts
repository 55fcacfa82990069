import type { Driver, Survey } from '@matinee/replay';

const facets = ['authoring', 'navigation', 'tabs'] as const;

/** A driver with the facets that no live session can do without. */
export type LiveDriver = Driver & Required<Pick<Driver, (typeof facets)[number]>>;

export function isLiveDriver(driver: Driver): driver is LiveDriver {
  return facets.every((facet) => driver[facet] !== undefined);
}

export const currentTab = ({ tabs }: LiveDriver): { id: string; url: string } =>
  tabs.list().find(({ current }) => current) ?? { id: '', url: '' };

export async function locationOf({
  navigation,
}: LiveDriver): Promise<{ url: string; title: string }> {
  const { url = navigation.url(), title = '' } = (await navigation.location()) ?? {};
  return { url, title };
}

/** The elements that fit a query, the best first. */
export async function bestMatches(
  { authoring }: LiveDriver,
  query: string,
  limit = 10,
): Promise<Survey> {
  const { elements, total } = await authoring.survey({ query, limit });
  return { elements: elements.toSorted((a, b) => a.rank - b.rank).slice(0, limit), total };
}

/** Looks at least once, and again at each change of the page, until it finds or its time is up. */
export async function poll<Value>(
  driver: Driver,
  timeoutMs: number,
  look: () => Promise<Value | undefined> | Value | undefined,
): Promise<Value | undefined> {
  for (const until = performance.now() + timeoutMs; ; await driver.nextChange(100)) {
    const found = await look();
    if (found || performance.now() >= until) return found;
  }
}
