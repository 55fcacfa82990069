import type { Timings } from '@matinee/checks/page';
import { type Metric, onCLS, onFCP, onLCP, onTTFB } from 'web-vitals';
import { agentPath } from '../agent/protocol.ts';
import { publish, requirePage } from './script.ts';

const quietMs = 500;
const paintMs = 3000;
const values: Timings['values'] = {};
let changedAt = performance.now();

// The browser keeps these entries from the start of the load, so nothing has to be in the page before.
for (const [name, watch] of [
  ['lcp', onLCP],
  ['cls', onCLS],
  ['fcp', onFCP],
  ['ttfb', onTTFB],
] as const) {
  watch(
    ({ value }: Metric) => {
      values[name] = value;
      changedAt = performance.now();
    },
    { reportAllChanges: true },
  );
}

function typeOf({ initiatorType, name }: PerformanceResourceTiming): string {
  const path = name.split(/[?#]/)[0] ?? '';
  if (/^(navigation|i?frame)$/.test(initiatorType)) return 'document';
  if (/^(fetch|xmlhttprequest|beacon)$/.test(initiatorType)) return 'fetch';
  if (/\.(woff2?|[ot]tf)$/.test(path)) return 'font';
  if (initiatorType === 'script' || /\.m?js$/.test(path)) return 'script';
  if (path.endsWith('.css')) return 'stylesheet';
  if (/^(img|image|css)$/.test(initiatorType) || /\.(png|jpe?g|gif|svg|webp|avif|ico)$/.test(path))
    return 'image';
  if (initiatorType === 'link') return 'stylesheet';
  return /^(video|audio)$/.test(initiatorType) ? 'media' : 'other';
}

publish('vitals', {
  async measure(maxMs) {
    requirePage();
    const began = performance.now();
    const isSettled = (now: number): boolean =>
      document.readyState === 'complete' &&
      (values.fcp !== undefined || now - began > paintMs) &&
      now - Math.max(began, changedAt) > quietMs;
    while (!isSettled(performance.now()) && performance.now() - began < maxMs)
      await new Promise((resolve) => setTimeout(resolve, 50));

    const [navigation] = performance.getEntriesByType(
      'navigation',
    ) as PerformanceNavigationTiming[];
    if (!navigation) throw new Error('the browser has no timings for this page');
    const resources = performance
      .getEntriesByType('resource')
      .filter(({ name }) => !name.endsWith(agentPath)) as PerformanceResourceTiming[];
    return {
      url: navigation.name,
      currentUrl: location.href,
      values: {
        ...values,
        domContentLoaded: navigation.domContentLoadedEventEnd || undefined,
        load: navigation.loadEventEnd || undefined,
      },
      resources: [navigation, ...resources].map((entry) => ({
        type: typeOf(entry),
        bytes: entry.responseStart > 0 ? entry.transferSize : undefined,
      })),
    };
  },
});
