import type { Driver } from '@matinee/replay';

const facets = ['authoring', 'navigation', 'tabs'] as const;

/** A driver with the facets that no live session can do without. */
export type LiveDriver = Driver & Required<Pick<Driver, (typeof facets)[number]>>;

export function isLiveDriver(driver: Driver): driver is LiveDriver {
  return facets.every((facet) => driver[facet] !== undefined);
}

export const currentTab = ({ tabs }: LiveDriver): { id: string; url: string } =>
  tabs.list().find(({ current }) => current) ?? { id: '', url: '' };
