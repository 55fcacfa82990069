import { Checkbox, NativeSelect, Radio, Stack, TextInput } from '@mantine/core';
import { dataOf, type Schemas } from '@matinee/api-client';
import { daysFromNow } from '@matinee/basics';
import { useSuspenseQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { api, meQuery, type RoutePrefix } from '../shared/api.ts';
import { ChangeDialog } from './controls.tsx';
import { Copyable, ShownOnce } from './copyable.tsx';

type Role = Schemas['Token']['role'];

const runTests = `matinee run tests/ --server ${location.origin}`;
export const roles: Record<
  Role,
  { label: string; may: string; command: (token: string) => string }
> = {
  viewer: {
    label: 'Viewer',
    may: 'Reads tests and reports.',
    command: (token) =>
      `curl -H "Authorization: Bearer ${token}" ${location.origin}/api/v1/runner-tasks`,
  },
  editor: {
    label: 'Editor',
    may: 'Also records, edits and runs tests. Right for CI.',
    command: (token) => `MATINEE_TOKEN=${token} ${runTests}`,
  },
  admin: {
    label: 'Admin',
    may: 'Also manages people and tokens.',
    command: (token) => `MATINEE_TOKEN=${token} ${runTests}`,
  },
  runner: {
    label: 'Runner',
    may: 'Takes jobs and reports on them, and nothing else.',
    command: (token) => `MATINEE_TOKEN=${token} matinee runner --url ${location.origin}`,
  },
};

const lifetimes = [
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: '', label: 'Never' },
];

interface NewTokenProps {
  changes: RoutePrefix | RoutePrefix[];
  onClose: () => void;
}

export function NewToken({ changes, onClose }: NewTokenProps): ReactElement {
  const { global } = useSuspenseQuery(meQuery).data;
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('editor');
  const [days, setDays] = useState('90');
  const [shared, setShared] = useState(false);
  const [token, setToken] = useState<string>();

  if (token !== undefined)
    return (
      <ShownOnce title="Your new token" onClose={onClose}>
        <Copyable label="Token" what="the token" text={token} />
        <Copyable label="Use it like this" what="the command" text={roles[role].command(token)} />
      </ShownOnce>
    );

  const submit = async (): Promise<void> => {
    const body = {
      name: name.trim(),
      role,
      shared: role === 'runner' && shared,
      expiresAt: days ? daysFromNow(Number(days)).toISOString() : undefined,
    };
    setToken((await dataOf(api.POST('/api/v1/tokens', { body }))).token);
  };

  return (
    <ChangeDialog
      title="New token"
      verb="Make the token"
      submit={submit}
      changes={changes}
      onDone={() => undefined}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="Runs and changes are credited to it."
        placeholder="CI"
        data-autofocus
        required
        withAsterisk={false}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <Radio.Group label="Role" value={role} onChange={(value) => setRole(value as Role)}>
        <Stack gap={8} mt={4}>
          {Object.entries(roles).map(([value, { label, may }]) => (
            <Radio key={value} value={value} label={label} description={may} />
          ))}
        </Stack>
      </Radio.Group>
      {role === 'runner' && global && (
        <Checkbox
          ml={32}
          label="Shared"
          description="Takes every namespace's jobs, and so sees their secrets."
          checked={shared}
          onChange={(event) => setShared(event.currentTarget.checked)}
        />
      )}
      <NativeSelect
        label="Expires"
        data={lifetimes}
        value={days}
        onChange={(event) => setDays(event.currentTarget.value)}
      />
    </ChangeDialog>
  );
}
