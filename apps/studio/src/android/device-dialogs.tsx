import { Checkbox, NumberInput, Select, Text, TextInput, type TextInputProps } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { ChangeDialog } from '../settings/controls.tsx';
import { api } from '../shared/api.ts';
import type { DialogProps } from '../shared/forms.ts';
import { Muted } from '../shared/text.tsx';
import { type AppChoice, AppFields } from './app-fields.tsx';
import { leasesQuery } from './queries.ts';

const NameField = (props: TextInputProps): ReactElement => (
  <TextInput label="Name" placeholder="Signed in as Ada" data-autofocus required {...props} />
);

export function HoldDialog({ onClose }: DialogProps): ReactElement {
  const [name, setName] = useInputState('');
  const [{ app, apk }, setApp] = useState<AppChoice>({});
  const [days, setDays] = useState<number | string>(30);
  async function submit(): Promise<void> {
    if ((app ?? apk) === undefined) throw new Error('Choose an APK, or name an installed app');
    const body = { name: name.trim(), existingAppId: app, apk, ttlHours: Number(days) * 24 };
    await api.POST('/api/v1/ui-device-leases', { body });
  }
  return (
    <ChangeDialog
      title="Hold a device"
      size="lg"
      verb="Hold"
      submit={submit}
      changes="/api/v1/ui-device-leases"
      onClose={onClose}
    >
      <NameField value={name} onChange={setName} />
      <AppFields size="sm" value={{ app, apk }} onChange={setApp} />
      <NumberInput
        label="Days to hold it"
        min={1}
        max={365}
        allowDecimal={false}
        value={days}
        onChange={setDays}
      />
      <Muted>Once it is active, choose it when you start a recording, and sign in.</Muted>
    </ChangeDialog>
  );
}

export function CaptureDialog({ onClose }: DialogProps): ReactElement {
  const [name, setName] = useInputState('');
  const [app, setApp] = useInputState('');
  const [deviceLeaseId, setLease] = useState<string>();
  const leases = useQuery(leasesQuery).data?.filter(({ status }) => status === 'active') ?? [];
  const from = deviceLeaseId === undefined ? { existingAppId: app.trim() } : { deviceLeaseId };
  return (
    <ChangeDialog
      title="Take a snapshot"
      verb="Capture"
      submit={() =>
        api.POST('/api/v1/ui-device-snapshots', { body: { name: name.trim(), ...from } })
      }
      changes="/api/v1/ui-device-snapshots"
      onClose={onClose}
    >
      <NameField value={name} onChange={setName} />
      <Select
        label="From a held device"
        placeholder="None: from any free device"
        nothingFoundMessage="None is active"
        data={leases.map((lease) => ({ value: lease.id, label: `${lease.name} · ${lease.app}` }))}
        value={deviceLeaseId ?? null}
        onChange={(id) => setLease(id ?? undefined)}
      />
      {deviceLeaseId === undefined && (
        <TextInput
          label="Installed app"
          placeholder="com.example.shop"
          required
          value={app}
          onChange={setApp}
        />
      )}
      <Muted>It needs a debuggable build of the app, or root.</Muted>
    </ChangeDialog>
  );
}

export interface TrafficPolicy {
  captureEnabled: boolean;
  retentionDays: number;
}

const periodOf = ({ retentionDays }: TrafficPolicy): number => retentionDays || Infinity;

export function PolicyDialog({ now, onClose }: DialogProps & { now: TrafficPolicy }): ReactElement {
  const [wanted, setWanted] = useState(now);
  const deletes = periodOf(wanted) < periodOf(now);
  return (
    <ChangeDialog
      title="Change the traffic policy"
      verb={deletes ? 'Save and delete' : 'Save'}
      destroys={deletes || undefined}
      submit={() => api.PUT('/api/v1/ui-tests/traffic-policy', { body: wanted })}
      changes="/api/v1/ui-tests/traffic-policy"
      onClose={onClose}
    >
      <Checkbox
        label="Runs and sessions may capture traffic"
        checked={wanted.captureEnabled}
        onChange={(event) => setWanted({ ...wanted, captureEnabled: event.currentTarget.checked })}
      />
      <NumberInput
        label="Days to keep traffic"
        placeholder="As long as other evidence"
        min={0}
        max={365}
        allowDecimal={false}
        hideControls
        value={wanted.retentionDays || ''}
        onChange={(days) => setWanted({ ...wanted, retentionDays: Number(days) })}
      />
      {deletes && <Text size="sm">What is older is deleted. This can't be undone.</Text>}
    </ChangeDialog>
  );
}
