import { Badge, Text } from '@mantine/core';
import { counted } from '@matinee/basics';
import {
  formatMetric,
  perfMetricNames,
  type PerfMetrics,
  perfScales,
  type Rating,
} from '@matinee/results';
import type { ReactElement, ReactNode } from 'react';
import { formatBytes } from '../shared/units.tsx';
import { Card } from './card.tsx';
import classes from './checks.module.css';

export const ratingLooks: Record<Rating, { label: string; colour: string }> = {
  good: { label: 'Good', colour: 'green' },
  'needs-improvement': { label: 'Needs improvement', colour: 'orange' },
  poor: { label: 'Poor', colour: 'red' },
};

export function RatingBadge({ rating }: { rating?: Rating }): ReactElement {
  const { label, colour } = rating
    ? ratingLooks[rating]
    : { label: 'Not measured', colour: 'gray' };
  return (
    <Badge color={colour} size="sm">
      {label}
    </Badge>
  );
}

export function PerfCard({
  metrics,
  children,
}: {
  metrics: PerfMetrics;
  children?: ReactNode;
}): ReactElement {
  const { url, rating, ratings, requests, transferBytes, byType, unsized } = metrics;
  const types = Object.entries(byType).toSorted(
    ([, a], [, b]) => b.transferBytes - a.transferBytes,
  );
  return (
    <Card
      title="Performance"
      summary={
        <>
          <RatingBadge rating={rating} /> {url}
        </>
      }
    >
      <dl className={classes.metrics}>
        {perfMetricNames.map((name) => {
          const value = metrics[name];
          return (
            <div key={name} className={classes.metric}>
              <dt className={classes.dimmed}>{perfScales[name].title}</dt>
              <dd className={classes.value}>
                {value === undefined ? '–' : formatMetric(name, value)}
              </dd>
              <dd>
                <RatingBadge rating={ratings[name]} />
              </dd>
            </div>
          );
        })}
      </dl>
      <Text size="sm" mt="xs">
        {counted(requests, 'request')}, {formatBytes(transferBytes)}:{' '}
        <span className={classes.dimmed}>
          {types
            .map(([type, own]) => `${type} ×${own.requests}, ${formatBytes(own.transferBytes)}`)
            .join(' · ')}
          {unsized > 0 && `. Other origins don't tell the size of ${unsized} of them`}
        </span>
      </Text>
      {children}
    </Card>
  );
}
