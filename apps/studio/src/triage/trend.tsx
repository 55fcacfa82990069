import { Group, Paper, Text } from '@mantine/core';
import { counted } from '@matinee/basics';
import type { ReactElement } from 'react';
import { $api } from '../shared/api.ts';
import { keptFresh, percent, type TriageFilter } from './queries.ts';
import classes from './triage.module.css';

const utcOffset = -new Date().getTimezoneOffset();
const outcomes = ['passed', 'flaky', 'failed'] as const;
const dateOf = (day = ''): string =>
  new Date(`${day}T00:00`).toLocaleDateString('en', { month: 'short', day: 'numeric' });

/** How many runs passed, flaked and failed on each day. */
export function Trend({ filter }: { filter: TriageFilter }): ReactElement | undefined {
  const query = { ...filter, utcOffset };
  const days = $api.useQuery(
    'get',
    '/api/v1/ui-tests/triage/trend',
    { params: { query } },
    keptFresh,
  ).data?.days;
  if (!days) return undefined;
  const sizes = days.map(({ passed, flaky, failed }) => passed + flaky + failed);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total === 0) return undefined;
  const tallest = Math.max(...sizes);

  return (
    <Paper withBorder px="md" py="sm" component="section" aria-label="Trend">
      <Group gap="lg" mb="xs">
        <Text size="sm" fw={600} mr="auto">
          {counted(total, 'run')}
        </Text>
        {outcomes.map((outcome) => (
          <Group key={outcome} gap={6}>
            <span className={`${classes.key} ${classes.outcome}`} data-outcome={outcome} />
            <Text size="sm">
              {percent(days.reduce((sum, day) => sum + day[outcome], 0) / total)} {outcome}
            </Text>
          </Group>
        ))}
      </Group>
      <div className={classes.chart}>
        {days.map((day, index) => {
          const words = `${dateOf(day.day)}: ${outcomes.map((outcome) => `${day[outcome]} ${outcome}`).join(', ')}`;
          return (
            <div
              key={day.day}
              className={classes.day}
              title={words}
              {...(sizes[index] ? { role: 'img', 'aria-label': words } : {})}
            >
              {outcomes.map((outcome) => (
                <div
                  key={outcome}
                  className={classes.outcome}
                  data-outcome={outcome}
                  style={{
                    height: `${(day[outcome] / tallest) * 100}%`,
                    minHeight: day[outcome] && 2,
                  }}
                />
              ))}
            </div>
          );
        })}
      </div>
      <Group justify="space-between" mt={4} fz="xs" c="dimmed">
        <span>{dateOf(days[0]?.day)}</span>
        <span>Today</span>
      </Group>
    </Paper>
  );
}
