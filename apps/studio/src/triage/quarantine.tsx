import { Badge, Group, NativeSelect, Table, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { Schemas } from '@matinee/api-client';
import { counted, daysFromNow } from '@matinee/basics';
import type { Quarantine } from '@matinee/results';
import { useMutation, useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, meQuery, refresh, useCan, withId } from '../shared/api.ts';
import { SmallButton, TextLink } from '../shared/controls.tsx';
import { DataTable } from '../shared/data-table.tsx';
import type { DialogProps } from '../shared/forms.ts';
import { EmptyState, Pending } from '../shared/page.tsx';
import { Muted } from '../shared/text.tsx';
import { formatDay } from '../shared/units.tsx';
import { FormDialog } from '../tests/form-dialog.tsx';
import { quarantinesQuery } from './queries.ts';

type Quarantined = Schemas['QuarantinedTest'];

const refreshList = (): Promise<void> => refresh('/api/v1/ui-tests/quarantines');

export function QuarantineBadge({
  quarantine: { owner, expiresAt },
}: {
  quarantine: Quarantine;
}): ReactElement {
  return (
    <Badge
      color="gray"
      title={`Its failures don't block until ${formatDay(expiresAt)}. Owner: ${owner}`}
    >
      Quarantined
    </Badge>
  );
}

export function QuarantineDialog({
  test,
  onClose,
}: DialogProps & {
  test: Pick<Quarantined, 'testKey' | 'name'> & Partial<Quarantine>;
}): ReactElement {
  const me = useQuery(meQuery).data?.name ?? '';
  const [owner, setOwner] = useInputState(test.owner ?? me);
  const [reason, setReason] = useInputState(test.reason ?? '');
  const [days, setDays] = useInputState('7');
  async function save(): Promise<void> {
    await api.PUT('/api/v1/ui-tests/{id}/quarantine', {
      ...withId(test.testKey),
      body: {
        owner: owner.trim(),
        reason: reason.trim() || undefined,
        expiresAt: daysFromNow(Number(days)).toISOString(),
      },
    });
    await refreshList();
  }
  return (
    <FormDialog
      title={`Quarantine “${test.name}”`}
      action="Quarantine"

      disabled={owner.trim() === ''}
      submit={save}
      onClose={onClose}
    >
      <Muted>
        It still runs and shows its real result, but its failures don't stop a pipeline.
      </Muted>
      <TextInput
        data-autofocus
        required
        withAsterisk
        label="Owner"
        description="Who is to fix it"
        value={owner}
        onChange={setOwner}
      />
      <NativeSelect
        label="Ends in"
        data={[1, 7, 14, 30, 60].map((count) => ({
          value: String(count),
          label: counted(count, 'day'),
        }))}
        value={days}
        onChange={setDays}
      />
      <TextInput label="Reason" value={reason} onChange={setReason} />
    </FormDialog>
  );
}

export function QuarantineList(): ReactElement {
  const { write } = useCan();
  const [chosen, choose] = useState<Quarantined>();
  const { data, error, refetch } = useQuery(quarantinesQuery);
  const release = useMutation({
    mutationFn: (id: string) => api.DELETE('/api/v1/ui-tests/{id}/quarantine', withId(id)),
    onSuccess: refreshList,
    meta: { failure: "The quarantine couldn't be ended" },
  });
  if (!data) return <Pending error={error} retry={refetch} />;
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
      <DataTable
        verticalSpacing="xs"
        horizontalSpacing="xs"
        actionsWidth={190}
        columns={{ Test: 'auto', Owner: 'auto', Reason: 'auto', Ends: 'auto' }}
      >
        {data.map((test) => (
          <Table.Tr key={test.testKey}>
            <Table.Td>
              <TextLink
                to="/ui/runs"
                search={{ test: test.testKey }}
                size="sm"
                fw={500}
                display="block"
                truncate
              >
                {test.name}
              </TextLink>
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
                formatDay(test.expiresAt)
              )}
            </Table.Td>
            <Table.Td>
              {write && (
                <Group gap="xs" justify="flex-end">
                  <SmallButton size="compact-xs" onClick={() => choose(test)}>
                    Extend
                  </SmallButton>
                  <SmallButton size="compact-xs" onClick={() => release.mutate(test.testKey)}>
                    {test.expired ? 'Remove' : 'Release'}
                  </SmallButton>
                </Group>
              )}
            </Table.Td>
          </Table.Tr>
        ))}
      </DataTable>
      {chosen && <QuarantineDialog test={chosen} onClose={() => choose(undefined)} />}
    </>
  );
}
