import { Checkbox, NativeSelect, Radio, Stack, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { dataOf, type Schemas } from '@matinee/api-client';
import { daysFromNow } from '@matinee/basics';
import { useSuspenseQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { api, meQuery } from '../shared/api.ts';
import type { DialogProps } from '../shared/forms.ts';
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

export function RoleField<Offered extends Role>({
  offered,
  ...field
}: {
  offered: Offered[];
  value: Offered;
  onChange: (role: Offered) => void;
}): ReactElement {
  return (
    <Radio.Group label="Role" {...field}>
      <Stack gap={8} mt={4}>
        {offered.map((role) => (
          <Radio key={role} value={role} label={roles[role].label} description={roles[role].may} />
        ))}
      </Stack>
    </Radio.Group>
  );
}

const lifetimes = [
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: '', label: 'Never' },
];

export function NewToken({ onClose }: DialogProps): ReactElement {
  const { global } = useSuspenseQuery(meQuery).data;
  const [name, setName] = useInputState('');
  const [role, setRole] = useState<Role>('editor');
  const [days, setDays] = useInputState('90');
  const [shared, setShared] = useInputState(false);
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
      changes="/api/v1/tokens"
      onDone={() => undefined}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="Runs and changes are credited to it."
        placeholder="CI"
        data-autofocus
        required
        value={name}
        onChange={setName}
      />
      <RoleField offered={Object.keys(roles) as Role[]} value={role} onChange={setRole} />
      {role === 'runner' && global && (
        <Checkbox
          ml={32}
          label="Shared"
          description="Takes every namespace's jobs, and so sees their secrets."
          checked={shared}
          onChange={setShared}
        />
      )}
      <NativeSelect label="Expires" data={lifetimes} value={days} onChange={setDays} />
    </ChangeDialog>
  );
}
