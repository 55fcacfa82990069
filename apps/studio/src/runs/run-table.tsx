import { ActionIcon, Badge, Group, Progress, Table, Text, Tooltip } from '@mantine/core';
import { counted, formatDuration } from '@matinee/basics';
import { isFinished, runLabel } from '@matinee/results';
import { Link } from '@tanstack/react-router';
import { CircleStop, RotateCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCan } from '../shared/api.ts';
import { Failure, Loading } from '../shared/page.tsx';
import { Pager } from '../shared/pager.tsx';
import { StatusBadge } from '../shared/status.tsx';
import { TimeAgo } from '../shared/units.tsx';
import { QuarantineBadge } from '../triage/quarantine.tsx';
import {
  reportPath,
  type RunFilter,
  type RunSummary,
  useRunAgain,
  useRuns,
  useStop,
  useTask,
} from './queries.ts';
import classes from './run-table.module.css';

function RunProgress({ id }: { id: string }): ReactElement | undefined {
  const { data } = useTask(id);
  if (!data) return undefined;
  const { before = [], steps, after = [] } = data.resultData.extras;
  const all = [...before, ...steps, ...after];
  const done = all.filter(({ status }) => status !== 'pending' && status !== 'running').length;
  const current = all.find(({ status }) => status === 'running');
  return (
    <Group gap="xs" wrap="nowrap">
      <Progress
        aria-label="Steps done"
        value={Math.round((done / Math.max(all.length, 1)) * 100)}
        color="blue"
        size="xs"
        w={72}
        flex="none"
      />
      <Text size="xs" c="dimmed" truncate>
        {current ? `${done + 1} of ${all.length}: ${current.title}` : `${done} of ${all.length}`}
      </Text>
    </Group>
  );
}

function RowAction({ run }: { run: RunSummary }): ReactElement {
  const stop = useStop(run.id);
  const again = useRunAgain(run.id);
  const isOver = isFinished(run.status);
  const label = isOver ? 'Run again' : 'Stop';
  return (
    <Tooltip label={label}>
      <ActionIcon
        className={classes.above}
        aria-label={`${label}: ${run.name}`}
        loading={stop.isPending || again.isPending}
        onClick={() => (isOver ? again.mutate({}) : stop.mutate())}
      >
        {isOver ? <RotateCw size={15} /> : <CircleStop size={16} />}
      </ActionIcon>
    </Tooltip>
  );
}

function Row({ run, canWrite }: { run: RunSummary; canWrite: boolean }): ReactElement {
  return (
    <Table.Tr className={classes.row}>
      <Table.Td>
        <Group>
          <StatusBadge status={run.status} />
        </Group>
      </Table.Td>
      <Table.Td>
        <Group gap="xs" wrap="nowrap">
          <Link
            to={reportPath}
            params={{ runId: run.id }}
            className={`${classes.name} mantine-focus-auto`}
          >
            {runLabel(run, false)}
          </Link>
          {(run.device ?? run.viewport) && (
            <Badge color="gray" flex="none">
              {run.device ?? run.viewport}
            </Badge>
          )}
          {run.part === 'setup' && <Badge flex="none">Setup</Badge>}
          {run.part === 'teardown' && <Badge flex="none">Teardown</Badge>}
          {run.flaky && <Badge color="orange">Flaky</Badge>}
          {run.healed && (
            <Badge color="orange" flex="none">
              Healed
            </Badge>
          )}
          {run.warningCount > 0 && (
            <Badge color="orange" flex="none">
              {counted(run.warningCount, 'warning')}
            </Badge>
          )}
          {run.quarantine && <QuarantineBadge quarantine={run.quarantine} />}
        </Group>
        {run.status === 'running' && <RunProgress id={run.id} />}
        {run.error && (
          <Text size="xs" c="dimmed" truncate>
            {run.error}
          </Text>
        )}
      </Table.Td>
      <Table.Td className={classes.minor}>{run.environment}</Table.Td>
      <Table.Td className={classes.minor}>{run.branch}</Table.Td>
      <Table.Td className={classes.minor}>{run.engine}</Table.Td>
      <Table.Td className={classes.minor} ta="right">
        {run.durationMs !== undefined && formatDuration(run.durationMs)}
      </Table.Td>
      <Table.Td className={classes.minor} ta="right">
        <TimeAgo time={run.createdAt} className={classes.above} />
      </Table.Td>
      {canWrite && (
        <Table.Td>
          <Group justify="flex-end">
            <RowAction run={run} />
          </Group>
        </Table.Td>
      )}
    </Table.Tr>
  );
}

interface RunTableProps {
  filter: RunFilter;
  /** With no cursor, the first page. */
  onPage: (cursor?: string) => void;
  empty: ReactElement;
}

export function RunTable({ filter, onPage, empty }: RunTableProps): ReactElement {
  const { data, error, refetch, isPlaceholderData } = useRuns(filter);
  const { write } = useCan();
  if (!data) return error ? <Failure error={error} retry={() => void refetch()} /> : <Loading />;
  if (data.runs.length === 0) return empty;
  const { runs, nextCursor } = data;
  return (
    <>
      <Table layout="fixed" highlightOnHover aria-label="Runs" aria-busy={isPlaceholderData}>
        <Table.Thead className={classes.head}>
          <Table.Tr>
            <Table.Th w={128}>Status</Table.Th>
            <Table.Th>Test</Table.Th>
            <Table.Th w="11%">Environment</Table.Th>
            <Table.Th w="12%">Branch</Table.Th>
            <Table.Th w={96}>Engine</Table.Th>
            <Table.Th w={96} ta="right">
              Took
            </Table.Th>
            <Table.Th w={132} ta="right">
              When
            </Table.Th>
            {write && <Table.Td w={52} />}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {runs.map((run) => (
            <Row key={run.id} run={run} canWrite={write} />
          ))}
        </Table.Tbody>
      </Table>
      <Pager cursor={filter.cursor} nextCursor={nextCursor} onPage={onPage} />
    </>
  );
}
