import { Group } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted } from '@matinee/basics';
import { formatMetric, type PerfMetric, perfMetricNames, perfScales } from '@matinee/results';
import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { reportPath } from '../runs/queries.ts';
import { $api, withId } from '../shared/api.ts';
import { Muted } from '../shared/text.tsx';
import { Card } from './card.tsx';
import { RatingBadge, ratingLooks } from './perf-card.tsx';
import classes from './checks.module.css';

type Points = Schemas['PerfTrend']['series'][number]['points'];

/** A bar for each run, which opens its report. */
function Chart({ metric, points }: { metric: PerfMetric; points: Points }): ReactElement {
  const { title, limits } = perfScales[metric];
  const values = points.flatMap(({ perfMetrics }) => perfMetrics[metric] ?? []);
  const highest = Math.max(...values, limits[0] / 100) * 1.1;
  const middle = values
    .toSorted((a, b) => a - b)
    .slice(Math.floor((values.length - 1) / 2), Math.floor(values.length / 2) + 1);
  const median = middle.length > 0 ? (Math.min(...middle) + Math.max(...middle)) / 2 : undefined;
  const latest = points.at(-1)?.perfMetrics;
  const show = (value?: number): string =>
    value === undefined ? '–' : formatMetric(metric, value);
  return (
    <div role="group" aria-label={title} className={classes.metric}>
      <div className={classes.dimmed}>{title}</div>
      <Group gap="xs" align="baseline">
        <span className={classes.value}>{show(latest?.[metric])}</span>
        <RatingBadge rating={latest?.ratings[metric]} />
        <span className={classes.dimmed}>median {show(median)}</span>
      </Group>
      <div className={classes.chart}>
        {limits
          .filter((limit) => limit < highest)
          .map((limit) => (
            <div
              key={limit}
              className={classes.limit}
              style={{ bottom: `${(limit / highest) * 100}%` }}
            />
          ))}
        {points.map(({ runId, createdAt, branch, perfMetrics }) => {
          const rating = perfMetrics.ratings[metric];
          const label = [
            show(perfMetrics[metric]),
            new Date(createdAt).toLocaleString(),
            branch ?? [],
          ]
            .flat()
            .join(', ');
          return (
            <Link key={runId} to={reportPath} params={{ runId }} title={label} aria-label={label}>
              <span
                style={{
                  height: `${((perfMetrics[metric] ?? 0) / highest) * 100}%`,
                  background: `var(--mantine-color-${rating ? ratingLooks[rating].colour : 'gray'}-6)`,
                }}
              />
            </Link>
          );
        })}
      </div>
    </div>
  );
}

export function TrendTab({ testId }: { testId: string }): ReactElement {
  const { series } = $api.useSuspenseQuery(
    'get',
    '/api/v1/ui-tests/{id}/performance',
    withId(testId),
  ).data;
  return (
    <div className={classes.trend}>
      {series.length === 0 && (
        <Muted>
          No run of this test has measured a page yet. Add a “Measure performance” step after a page
          has loaded, and run the test.
        </Muted>
      )}
      {series.map(({ key, title, engine, points }) => (
        <Card
          key={`${engine} ${key}`}
          title={title.replace(/^./, (first) => first.toUpperCase())}
          summary={`${points.at(-1)?.perfMetrics.url} · ${engine} · ${counted(points.length, 'run')}, the latest on the right`}
        >
          <div className={classes.charts}>
            {perfMetricNames.map((metric) => (
              <Chart key={metric} metric={metric} points={points} />
            ))}
          </div>
        </Card>
      ))}
    </div>
  );
}
