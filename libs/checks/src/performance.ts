import { perfMetricNames, type PerfMetrics, perfScales, ratings } from '@matinee/results';
import type { PageDocument } from './page.ts';

/** Those with published thresholds, which alone decide the overall rating. */
const vitals = ['lcp', 'cls', 'fcp', 'ttfb'] as const;

export async function measurePerf(
  top: PageDocument,
  maxMs: number,
  note: (text: string) => void,
): Promise<PerfMetrics> {
  const { url, currentUrl, values, resources } = await top.script('vitals').measure(maxMs);
  const metrics: PerfMetrics = {
    url,
    ratings: {},
    requests: 0,
    transferBytes: 0,
    byType: {},
    unsized: resources.filter(({ bytes }) => bytes === undefined).length,
  };
  for (const name of perfMetricNames) {
    const value = values[name];
    if (value === undefined) continue;
    metrics[name] = Number(value.toFixed(name === 'cls' ? 4 : 1));
    metrics.ratings[name] =
      ratings[perfScales[name].limits.filter((limit) => value > limit).length];
  }
  for (const { type, bytes = 0 } of resources) {
    for (const total of [metrics, (metrics.byType[type] ??= { requests: 0, transferBytes: 0 })]) {
      total.requests += 1;
      total.transferBytes += bytes;
    }
  }
  // A quick first byte doesn't make a good page of one that never painted.
  const worst = ratings.findLast((rating) =>
    vitals.some((name) => metrics.ratings[name] === rating),
  );
  if (values.fcp === undefined) note('The page has painted no content, so it has no paint metrics');
  if (values.fcp !== undefined || worst !== 'good') metrics.rating = worst;
  if (values.load === undefined) note("The page hadn't finished loading");
  if (currentUrl.split('#')[0] !== url.split('#')[0])
    note(`The times are those of ${url}, from which a script moved on to ${currentUrl}`);
  return metrics;
}
