import { Badge, Button, Table, Text, Title } from '@mantine/core';
import type { ReactElement } from 'react';
import { $api, api, useCan } from '../shared/api.ts';
import { paged } from '../shared/lists.ts';
import { Failure } from '../shared/page.tsx';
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
        <Text size="xs" c="dimmed" style={{ whiteSpace: 'normal' }}>
          {[attempts > 1 && `Attempt ${attempts}`, detail, next].filter(Boolean).join(' · ')}
        </Text>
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
            send={() =>
              api.POST('/api/v1/notifications/deliveries/{id}/again', { params: { path: { id } } })
            }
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
  if (log.error) return <Failure error={log.error} retry={() => void log.refetch()} />;
  if (deliveries.length === 0) return undefined;
  return (
    <>
      <Title order={3} fz="sm" mt="xl">
        Sent in the last 30 days
      </Title>
      <Table layout="fixed" aria-label="Deliveries" verticalSpacing="xs" className={classes.table}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={104}>Status</Table.Th>
            <Table.Th>Message</Table.Th>
            <Table.Th w="20%">Channel</Table.Th>
            <Table.Th w={130}>When</Table.Th>
            <Table.Td w={48} />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {deliveries.map((delivery) => (
            <Row key={delivery.id} delivery={delivery} />
          ))}
        </Table.Tbody>
      </Table>
      {log.hasNextPage && (
        <Button
          variant="default"
          size="xs"
          mt="md"
          loading={log.isFetchingNextPage}
          onClick={() => void log.fetchNextPage()}
        >
          Show older
        </Button>
      )}
    </>
  );
}
