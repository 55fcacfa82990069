import { Badge, Table, Text, Title } from '@mantine/core';
import type { ReactElement } from 'react';
import { $api, api, useCan, withId } from '../shared/api.ts';
import { LoadMore } from '../shared/controls.tsx';
import { DataTable } from '../shared/data-table.tsx';
import { paged } from '../shared/lists.ts';
import { Failure } from '../shared/page.tsx';
import { Caption } from '../shared/text.tsx';
import { TimeAgo } from '../shared/units.tsx';
import type { Delivery } from './queries.ts';
import { SendButton } from './send-button.tsx';
import classes from '../settings/settings.module.css';

const looks = {
  pending: { label: 'Trying', colour: 'blue' },
  delivered: { label: 'Delivered', colour: 'green' },
  failed: { label: 'Failed', colour: 'red' },
};

function Row({ delivery }: { delivery: Delivery }): ReactElement {
  const { id, status, headline, channelName, attempts, detail, nextAttemptAt, createdAt } =
    delivery;
  const next = detail && nextAttemptAt && `Next at ${new Date(nextAttemptAt).toLocaleTimeString()}`;
  const { write } = useCan();
  return (
    <Table.Tr>
      <Table.Td>
        <Badge color={looks[status].colour}>{looks[status].label}</Badge>
      </Table.Td>
      <Table.Td>
        <Text size="sm" c="var(--mantine-color-text)" truncate title={headline}>
          {headline}
        </Text>
        <Caption style={{ whiteSpace: 'normal' }}>
          {[attempts > 1 && `Attempt ${attempts}`, detail, next].filter(Boolean).join(' · ')}
        </Caption>
      </Table.Td>
      <Table.Td>{channelName}</Table.Td>
      <Table.Td>
        <TimeAgo time={createdAt} />
      </Table.Td>
      <Table.Td>
        {write && status === 'failed' && (
          <SendButton
            verb="Send again"
            name={channelName}
            send={() => api.POST('/api/v1/notifications/deliveries/{id}/again', withId(id))}
          />
        )}
      </Table.Td>
    </Table.Tr>
  );
}

export function DeliveryLog(): ReactElement | undefined {
  const log = $api.useInfiniteQuery(
    'get',
    '/api/v1/notifications/deliveries',
    { params: { query: { limit: 30 } } },
    { ...paged, refetchInterval: 5000 },
  );
  const deliveries = log.data?.pages.flatMap((page) => page.deliveries) ?? [];
  if (log.error) return <Failure error={log.error} retry={log.refetch} />;
  if (deliveries.length === 0) return undefined;
  return (
    <>
      <Title order={3} fz="sm" mt="xl">
        Sent in the last 30 days
      </Title>
      <DataTable
        aria-label="Deliveries"
        verticalSpacing="xs"
        className={classes.table}
        actionsWidth={48}
        columns={{ Status: 104, Message: 'auto', Channel: '20%', When: 130 }}
      >
        {deliveries.map((delivery) => (
          <Row key={delivery.id} delivery={delivery} />
        ))}
      </DataTable>
      <LoadMore list={log} mt="md">
        Show older
      </LoadMore>
    </>
  );
}
