import { isFinished, type RunStatus } from '@matinee/results';
import { Link } from '@tanstack/react-router';
import type { CSSProperties, ReactElement } from 'react';
import { $api } from '../../shared/api.ts';
import { StatusIcon, statusLooks } from '../../shared/status.tsx';
import { Caption } from '../../shared/text.tsx';
import classes from './list.module.css';

interface RecentRun {
  id: string;
  status: RunStatus;
  flaky: boolean;
  createdAt: string;
}

const isUnderWay = ({ status }: RecentRun): boolean => !isFinished(status);

export function useRecentRuns(ids: string[]): Record<string, RecentRun[]> | undefined {
  const uiTestIds = ids.join(',');
  return $api.useQuery(
    'get',
    '/api/v1/ui-tests/recent-runs',
    { params: { query: { uiTestIds } } },
    {
      select: ({ tests }) => tests,
      refetchInterval: ({ state }) =>
        Object.values(state.data?.tests ?? {}).some((runs) => runs.some(isUnderWay))
          ? 1500
          : 15_000,
    },
  ).data;
}

function wordsFor({ status, flaky, createdAt }: RecentRun): string {
  return `${statusLooks[status].label}${flaky ? ' on a retry' : ''}, ${new Date(createdAt).toLocaleString()}`;
}

/** The latest result, then the earlier ones as bars. Each leads to its report. */
export function LastResults({ runs: [latest, ...earlier] }: { runs: RecentRun[] }): ReactElement {
  if (!latest) return <Caption>Not run yet</Caption>;
  return (
    <div className={classes.results}>
      <Link
        to="/ui/runs/uitest/$runId/report"
        params={{ runId: latest.id }}
        className={`${classes.latest} mantine-focus-auto`}
        title={wordsFor(latest)}
        aria-label={`Last run: ${wordsFor(latest)}`}
      >
        <StatusIcon status={latest.status} />
        {statusLooks[latest.status].label}
      </Link>
      {earlier.map((run) => (
        // The row's "Run history" leads the keyboard to these, without nine more stops in each row.
        <Link
          key={run.id}
          to="/ui/runs/uitest/$runId/report"
          params={{ runId: run.id }}
          tabIndex={-1}
          className={classes.result}
          data-status={run.status}
          style={
            {
              '--colour': `var(--mantine-color-${run.flaky ? 'orange' : statusLooks[run.status].colour}-5)`,
            } as CSSProperties
          }
          title={wordsFor(run)}
          aria-label={wordsFor(run)}
        />
      ))}
    </div>
  );
}
