import { Checkbox, Select } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { devicesQuery, leasesQuery, snapshotsQuery, trafficPolicyQuery } from './queries.ts';

type Request = Schemas['SessionRequest'];
export type SignedIn = Pick<Request, 'deviceLeaseId' | 'snapshotId'>;
export type Placed = Pick<Request, 'labels'>;
export type Traffic = Pick<Request, 'captureTraffic' | 'decryptHttps'>;

interface OptionProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
  size?: 'xs' | 'sm';
}

/** A held device or a snapshot. One that isn't ready is listed, but can't be chosen. */
export function SignedInField({
  value,
  onChange,
  size = 'xs',
}: OptionProps<SignedIn>): ReactElement {
  const leases = useQuery(leasesQuery).data ?? [];
  const snapshots = useQuery(snapshotsQuery).data ?? [];
  const groups = [
    {
      group: 'Held devices',
      items: leases.map(({ id, name, app, status }) => ({
        value: id,
        label: `${name} · ${status === 'active' ? app : status}`,
        disabled: status !== 'active',
      })),
    },
    {
      group: 'Snapshots',
      items: snapshots.map(({ id, name, app, hasBlob }) => ({
        value: id,
        label: `${name} · ${hasBlob ? app : 'not captured'}`,
        disabled: !hasBlob,
      })),
    },
  ];
  return (
    <Select
      size={size}
      label="Held device or snapshot"
      placeholder="None"
      nothingFoundMessage="Add one under Settings, Android"
      data={groups.filter(({ items }) => items.length > 0)}
      value={value.deviceLeaseId ?? value.snapshotId ?? null}
      onChange={(chosen) =>
        onChange({
          deviceLeaseId: leases.find(({ id }) => id === chosen)?.id,
          snapshotId: snapshots.find(({ id }) => id === chosen)?.id,
        })
      }
    />
  );
}

/** Asks for one connected device, by its label. */
export function DeviceField({ value, onChange, size = 'xs' }: OptionProps<Placed>): ReactElement {
  const devices = useQuery(devicesQuery).data ?? [];
  // Emulators on different machines share their serials.
  const models = new Map(devices.map(({ device, model }) => [device, model]));
  return (
    <Select
      size={size}
      label="Device"
      placeholder="Any that is free"
      nothingFoundMessage="None is online"
      data={[...models].map(([device, model]) => ({
        value: device,
        label: model ? `${model} · ${device}` : device,
      }))}
      value={value.labels?.device ?? null}
      onChange={(device) => onChange({ labels: device ? { device } : undefined })}
    />
  );
}

export function TrafficFields({
  value,
  onChange,
  size = 'xs',
}: OptionProps<Traffic>): ReactElement {
  const isForbidden = useQuery(trafficPolicyQuery).data?.captureEnabled === false;
  const { captureTraffic, decryptHttps } = value;
  return (
    <>
      <Checkbox
        size={size}
        label="Capture traffic"
        description={
          isForbidden
            ? 'This namespace has switched that off, under Settings, Android.'
            : "Lists the device's requests. HTTPS shows only its host."
        }
        disabled={isForbidden}
        checked={!isForbidden && Boolean(captureTraffic)}
        onChange={({ currentTarget: { checked } }) =>
          onChange({ captureTraffic: checked || undefined, decryptHttps })
        }
      />
      <Checkbox
        size={size}
        label="Decrypt HTTPS"
        description="The device has to trust the certificate that is put in Download/matinee.crt."
        checked={Boolean(decryptHttps)}
        onChange={({ currentTarget: { checked } }) =>
          onChange({ captureTraffic, decryptHttps: checked || undefined })
        }
      />
    </>
  );
}
