import { Badge, Button, Table, Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { $api } from '../shared/api.ts';
import { TextFilter } from '../shared/filters.tsx';
import { paged } from '../shared/lists.ts';
import { Failure, Loading } from '../shared/page.tsx';
import { TimeAgo } from '../shared/units.tsx';
import { Section } from './section.tsx';

const inWords = (action: string): string =>
  action
    .replaceAll(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/^./, (letter) => letter.toUpperCase())
    .replace('sso', 'SSO');

function Outcome({ status }: { status: number | null }): ReactElement | string {
  if (status === null) return <Badge color="gray">Unknown</Badge>;
  if (status < 400) return 'Done';
  return (
    <Badge color={status === 401 || status === 403 ? 'red' : 'orange'}>Refused, {status}</Badge>
  );
}

function Entries({ search }: { search?: string }): ReactElement {
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } =
    $api.useInfiniteQuery(
      'get',
      '/api/v1/audit-log',
      { params: { query: { search } } },
      { ...paged, placeholderData: keepPreviousData },
    );
  if (!data) return error ? <Failure error={error} retry={() => void refetch()} /> : <Loading />;
  const entries = data.pages.flatMap((page) => page.entries);
  if (entries.length === 0)
    return (
      <Text size="sm" c="dimmed">
        No entry matches.
      </Text>
    );
  return (
    <>
      <Table layout="fixed" aria-label="Audit log" verticalSpacing={6}>
        <Table.Thead>
          <Table.Tr fz="xs" c="dimmed">
            {Object.entries({ When: 130, Who: 190, What: undefined, Outcome: 130 }).map(
              ([heading, width]) => (
                <Table.Th key={heading} w={width}>
                  {heading}
                </Table.Th>
              ),
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {entries.map(({ id, at, actor, address, action, subject, path, status }) => (
            <Table.Tr key={id}>
              <Table.Td>
                <TimeAgo time={at} />
              </Table.Td>
              <Table.Td>
                <Text size="sm" truncate>
                  {actor}
                </Text>
                <Text size="xs" c="dimmed" truncate>
                  {address}
                </Text>
              </Table.Td>
              <Table.Td>
                <Text size="sm">{inWords(action)}</Text>
                <Text size="xs" c="dimmed" truncate title={path}>
                  {subject ?? path}
                </Text>
              </Table.Td>
              <Table.Td>
                <Outcome status={status} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {hasNextPage && (
        <Button
          variant="default"
          size="xs"
          mt="sm"
          loading={isFetchingNextPage}
          onClick={() => void fetchNextPage()}
        >
          Show older
        </Button>
      )}
    </>
  );
}

export function AuditLog(): ReactElement {
  const [search, setSearch] = useState<string>();
  return (
    <Section
      name="audit-log"
      about="This namespace's changes and sign-ins, for 400 days. It holds no values, and nothing done inside a live session."
      action={
        <TextFilter
          aria-label="Search the log"
          placeholder="Search"
          leftSection={<Search size={15} />}
          value={search}
          onChange={setSearch}
        />
      }
    >
      <Entries search={search} />
    </Section>
  );
}
