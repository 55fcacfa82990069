import { ActionIcon, Button, Group, Table } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { ClipboardList, Play, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCan } from '../shared/api.ts';
import { DataTable } from '../shared/data-table.tsx';
import { triggerOf } from '../shared/forms.ts';
import { EmptyState, Page, Pending } from '../shared/page.tsx';
import { Caption } from '../shared/text.tsx';
import { TimeAgo } from '../shared/units.tsx';
import { describeSchedule, describeSelection } from './describe.ts';
import { PlanStatus } from './history.tsx';
import { type Plan, type PlanRun, plansQuery, pollMs, useRunPlan } from './queries.ts';
import classes from '../runs/run-table.module.css';

function Row({ plan }: { plan: Plan & { lastRun?: PlanRun } }): ReactElement {
  const { id, name, nextRunAt, lastRun } = plan;
  const run = useRunPlan(id);
  return (
    <Table.Tr className={classes.row}>
      <Table.Td>
        <Group wrap="nowrap">
          <Link
            to="/ui/plans/$planId"
            params={{ planId: id }}
            className={`${classes.name} mantine-focus-auto`}
          >
            {name}
          </Link>
        </Group>
        <Caption truncate>{describeSelection(plan)}</Caption>
      </Table.Td>
      <Table.Td className={classes.minor}>{describeSchedule(plan)}</Table.Td>
      <Table.Td className={classes.minor}>
        {nextRunAt && <TimeAgo time={nextRunAt} className={classes.above} />}
      </Table.Td>
      <Table.Td className={classes.minor}>
        {lastRun ? (
          <Group gap="xs" wrap="nowrap">
            <PlanStatus run={lastRun} />
            <TimeAgo time={lastRun.createdAt} className={classes.above} />
          </Group>
        ) : (
          'Not run yet'
        )}
      </Table.Td>
      <Table.Td>
        {useCan().write && (
          <ActionIcon
            className={classes.above}
            aria-label={`Run ${name}`}
            title="Run"
            color="indigo"
            {...triggerOf(run)}
          >
            <Play size={15} />
          </ActionIcon>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function PlanList(): ReactElement {
  const { data, error, refetch } = useQuery({ ...plansQuery, refetchInterval: pollMs });
  if (!data) return <Pending error={error} retry={refetch} />;
  if (data.length === 0)
    return (
      <EmptyState
        icon={ClipboardList}
        title="No plans yet"
        text="A plan runs a set of tests as one, on a schedule or from CI. It can sign in once for all of them, and tidy up afterwards."
      />
    );
  return (
    <DataTable
      highlightOnHover
      aria-label="Plans"
      headClass={classes.head}
      actionsWidth={52}
      columns={{ Plan: 'auto', Schedule: '30%', Next: 120, 'Last run': 240 }}
    >
      {data.map((plan) => (
        <Row key={plan.id} plan={plan} />
      ))}
    </DataTable>
  );
}

export function PlansPage(): ReactElement {
  return (
    <Page
      title="Plans"
      actions={
        useCan().write && (
          <Button size="xs" leftSection={<Plus size={14} />} component={Link} to="/ui/plans/new">
            New plan
          </Button>
        )
      }
    >
      <PlanList />
    </Page>
  );
}
