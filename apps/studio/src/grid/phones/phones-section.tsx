import { ActionIcon, Badge, Group, Stack, Table, Text, Title } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useQuery } from '@tanstack/react-query';
import { QrCode, Unlink } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, useCan, withId } from '../../shared/api.ts';
import { SmallButton, TextLink } from '../../shared/controls.tsx';
import { DataTable } from '../../shared/data-table.tsx';
import { Failure } from '../../shared/page.tsx';
import { Caption, Muted } from '../../shared/text.tsx';
import { TimeAgo } from '../../shared/units.tsx';
import { PairingDialog } from './pairing-dialog.tsx';
import { healthOf, modelOf, type Phone, phonesQuery, usePhoneChange } from './queries.ts';
import { RecentRuns } from './recent-runs.tsx';

export function PhoneState({ phone: { online, attachedBy } }: { phone: Phone }): ReactElement {
  if (!online) return <Badge color="gray">Away</Badge>;
  return attachedBy ? <Badge color="blue">Attached</Badge> : <Badge color="green">Connected</Badge>;
}

function PhoneRow({ phone }: { phone: Phone }): ReactElement {
  const { write } = useCan();
  const unpair = usePhoneChange(
    () => api.DELETE('/api/v1/companion/devices/{id}', withId(phone.id)),
    "The phone wasn't unpaired",
  );
  const confirm = (): void =>
    void modals.openConfirmModal({
      title: `Unpair “${phone.name}”?`,
      children: <Text size="sm">Its token stops working at once. Its reports are kept.</Text>,
      labels: { confirm: 'Unpair', cancel: 'Cancel' },
      confirmProps: { color: 'red' },
      onConfirm: () => unpair.mutate(),
    });
  return (
    <Table.Tr>
      <Table.Td>
        <TextLink
          to="/ui/grid/phones/$id"
          params={{ id: phone.id }}
          size="sm"
          fw={500}
          display="block"
          truncate
        >
          {phone.name}
        </TextLink>
        <Caption truncate>{modelOf(phone)}</Caption>
      </Table.Td>
      <Table.Td>
        <PhoneState phone={phone} />
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          {phone.capabilities.map((capability) => (
            <Badge key={capability} color="gray" size="sm" fz={11} fw={500}>
              {capability}
            </Badge>
          ))}
        </Group>
        {!phone.online && (
          <Caption>
            Last seen <TimeAgo time={phone.seenAt} />
          </Caption>
        )}
      </Table.Td>
      <Table.Td fz="xs">{phone.online && healthOf(phone)}</Table.Td>
      <Table.Td>
        {write && (
          <ActionIcon aria-label={`Unpair ${phone.name}`} title="Unpair" onClick={confirm}>
            <Unlink size={16} />
          </ActionIcon>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

export function PhonesSection(): ReactElement {
  const { write } = useCan();
  const [isPairing, setPairing] = useState(false);
  const { data: phones, error } = useQuery(phonesQuery);
  return (
    <>
      <Stack component="section" aria-label="Phones" gap="xs">
        <Group justify="space-between">
          <Title order={2} size="h6">
            Phones
          </Title>
          {write && (
            <SmallButton icon={QrCode} onClick={() => setPairing(true)}>
              Pair a phone
            </SmallButton>
          )}
        </Group>
        {error && <Failure error={error} />}
        {phones?.length === 0 && (
          <Muted>
            No phone is paired. One with the companion app can be mirrored, run scenarios and lend
            its browser.
          </Muted>
        )}
        {phones?.[0] && (
          <DataTable
            verticalSpacing="xs"
            horizontalSpacing="xs"
            actionsWidth={48}
            columns={{ Name: '24%', State: 112, Offers: 'auto', Battery: 150 }}
          >
            {phones
              .toSorted((a, b) => Number(b.online) - Number(a.online))
              .map((phone) => (
                <PhoneRow key={phone.id} phone={phone} />
              ))}
          </DataTable>
        )}
        {isPairing && phones && <PairingDialog phones={phones} close={() => setPairing(false)} />}
      </Stack>
      <RecentRuns />
    </>
  );
}
