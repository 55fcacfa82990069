import { Anchor, Badge, Button, Group, NativeSelect, Table, Text, TextInput } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted, daysFromNow } from '@matinee/basics';
import type { Quarantine } from '@matinee/results';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { ShieldCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, meQuery, refresh, useCan } from '../shared/api.ts';
import { EmptyState, Failure, Loading } from '../shared/page.tsx';
import { FormDialog } from '../tests/form-dialog.tsx';
import { quarantinesQuery } from './queries.ts';

type Quarantined = Schemas['QuarantinedTest'];

const refreshList = (): Promise<void> => refresh('/api/v1/ui-tests/quarantines');
const dateOf = (time: string): string =>
  new Date(time).toLocaleDateString('en', { dateStyle: 'medium' });

export function QuarantineBadge({
  quarantine: { owner, expiresAt },
}: {
  quarantine: Quarantine;
}): ReactElement {
  return (
    <Badge
      color="gray"
      flex="none"
      title={`Its failures don't block until ${dateOf(expiresAt)}. Owner: ${owner}`}
    >
      Quarantined
    </Badge>
  );
}

export function QuarantineDialog({
  test,
  onClose,
}: {
  test: Pick<Quarantined, 'testKey' | 'name'> & Partial<Quarantine>;
  onClose: () => void;
}): ReactElement {
  const me = useQuery(meQuery).data?.name ?? '';
  const [owner, setOwner] = useState(test.owner ?? me);
  const [reason, setReason] = useState(test.reason ?? '');
  const [days, setDays] = useState('7');
  const save = useMutation({
    mutationFn: () =>
      api.PUT('/api/v1/ui-tests/{id}/quarantine', {
        params: { path: { id: test.testKey } },
        body: {
          owner: owner.trim(),
          reason: reason.trim() || undefined,
          expiresAt: daysFromNow(Number(days)).toISOString(),
        },
      }),
    onSuccess: () => refreshList().then(onClose),
    meta: { failure: false },
  });
  return (
    <FormDialog
      title={`Quarantine “${test.name}”`}
      action="Quarantine"
      state={save}
      disabled={owner.trim() === ''}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Text size="sm" c="dimmed">
        It still runs and shows its real result, but its failures don't stop a pipeline.
      </Text>
      <TextInput
        data-autofocus
        required
        label="Owner"
        description="Who is to fix it"
        value={owner}
        onChange={(event) => setOwner(event.currentTarget.value)}
      />
      <NativeSelect
        label="Ends in"
        data={[1, 7, 14, 30, 60].map((count) => ({
          value: String(count),
          label: counted(count, 'day'),
        }))}
        value={days}
        onChange={(event) => setDays(event.currentTarget.value)}
      />
      <TextInput
        label="Reason"
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

export function QuarantineList(): ReactElement {
  const { write } = useCan();
  const [chosen, choose] = useState<Quarantined>();
  const { data, error, refetch } = useQuery(quarantinesQuery);
  const release = useMutation({
    mutationFn: (id: string) =>
      api.DELETE('/api/v1/ui-tests/{id}/quarantine', { params: { path: { id } } }),
    onSuccess: refreshList,
    meta: { failure: "The quarantine couldn't be ended" },
  });
  if (!data) return error ? <Failure error={error} retry={() => void refetch()} /> : <Loading />;
  if (data.length === 0)
    return (
      <EmptyState
        icon={ShieldCheck}
        title="No test is in quarantine"
        text="Quarantine a flaky test from the Tests tab. It still runs, but doesn't block while its owner fixes it."
      />
    );
  return (
    <>
      <Table layout="fixed" verticalSpacing="xs" horizontalSpacing="xs">
        <Table.Thead>
          <Table.Tr fz="xs" c="dimmed">
            {['Test', 'Owner', 'Reason', 'Ends'].map((heading) => (
              <Table.Th key={heading}>{heading}</Table.Th>
            ))}
            <Table.Td w={190} />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {data.map((test) => (
            <Table.Tr key={test.testKey}>
              <Table.Td>
                <Anchor
                  size="sm"
                  fw={500}
                  display="block"
                  truncate
                  renderRoot={(props) => (
                    <Link {...props} to="/ui/runs" search={{ test: test.testKey }} />
                  )}
                >
                  {test.name}
                </Anchor>
              </Table.Td>
              <Table.Td>
                <Text size="sm" truncate>
                  {test.owner}
                </Text>
              </Table.Td>
              <Table.Td>
                <Text size="sm" lineClamp={2}>
                  {test.reason}
                </Text>
              </Table.Td>
              <Table.Td>
                {test.expired ? (
                  <Badge color="orange">Expired, blocks again</Badge>
                ) : (
                  dateOf(test.expiresAt)
                )}
              </Table.Td>
              <Table.Td>
                {write && (
                  <Group gap="xs" justify="flex-end">
                    <Button size="compact-xs" variant="default" onClick={() => choose(test)}>
                      Extend
                    </Button>
                    <Button
                      size="compact-xs"
                      variant="default"
                      onClick={() => release.mutate(test.testKey)}
                    >
                      {test.expired ? 'Remove' : 'Release'}
                    </Button>
                  </Group>
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {chosen && <QuarantineDialog test={chosen} onClose={() => choose(undefined)} />}
    </>
  );
}
