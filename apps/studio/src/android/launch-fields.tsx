import { Alert, Checkbox, Code, SimpleGrid, TextInput } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import type { ReactElement, ReactNode } from 'react';
import { type AppChoice, AppFields } from './app-fields.tsx';
import {
  DeviceField,
  type Placed,
  type SignedIn,
  SignedInField,
  type Traffic,
  TrafficFields,
} from './device-options.tsx';

export interface DeviceChoices extends AppChoice, Placed, SignedIn, Traffic {
  keepAppData?: boolean;
  link?: string;
}

export const namesAnApp = ({ app, apk, deviceLeaseId, snapshotId }: DeviceChoices): boolean =>
  (app ?? apk ?? deviceLeaseId ?? snapshotId) !== undefined;

export function requestFor(choices: DeviceChoices): Schemas['SessionRequest'] {
  const { app, apk, keepAppData, link, ...rest } = choices;
  return {
    ...rest,
    platform: 'android',
    startUrl: link?.trim() || undefined,
    // A held device has its app already.
    ...(rest.deviceLeaseId === undefined && { existingAppId: app, apk, keepAppData }),
  };
}

export function NoDeviceNotice(): ReactElement {
  return (
    <Alert color="orange" title="No device is online">
      With a token of the runner role, run this where adb sees one:
      <Code block mt="xs">
        MATINEE_TOKEN=… matinee runner --platform android --url {location.origin}
      </Code>
    </Alert>
  );
}

interface LaunchFieldsProps {
  value: DeviceChoices;
  onChange: (change: DeviceChoices) => void;
  /** A test that is continued has its own app. */
  isNew: boolean;
  /** The field of the environment. */
  children: ReactNode;
}

export function LaunchFields({
  value,
  onChange,
  isNew,
  children,
}: LaunchFieldsProps): ReactElement {
  const choosesApp = isNew && value.deviceLeaseId === undefined;
  return (
    <>
      {choosesApp && <AppFields size="sm" value={value} onChange={onChange} />}
      <SimpleGrid cols={2}>
        <SignedInField size="sm" value={value} onChange={onChange} />
        <DeviceField size="sm" value={value} onChange={onChange} />
        {children}
        {isNew && (
          <TextInput
            label="Deep link to start at"
            placeholder="None"
            spellCheck={false}
            value={value.link ?? ''}
            onChange={(event) => onChange({ link: event.currentTarget.value })}
          />
        )}
      </SimpleGrid>
      {choosesApp && (
        <Checkbox
          label="Keep the app's data"
          description="Otherwise it is cleared now, and before each run of the test."
          checked={Boolean(value.keepAppData)}
          onChange={(event) => onChange({ keepAppData: event.currentTarget.checked || undefined })}
        />
      )}
      <TrafficFields size="sm" value={value} onChange={onChange} />
    </>
  );
}
