import { TextInput } from '@mantine/core';
import { useSuspenseQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { ChangeDialog } from '../settings/controls.tsx';
import { api, meQuery } from '../shared/api.ts';
import { PasswordField } from '../sign-in/door.tsx';

const required = { required: true, withAsterisk: false };

export function AccountDialog({ onClose }: { onClose: () => void }): ReactElement {
  const me = useSuspenseQuery(meQuery).data;
  const { email: known, hasPassword, mayHavePassword } = me.account ?? {};
  const [name, setName] = useState(me.name);
  const [email, setEmail] = useState(known ?? '');
  const [password, setPassword] = useState('');
  const [currentPassword, setCurrentPassword] = useState('');
  const body = {
    name: name.trim(),
    email: email || undefined,
    password: password || undefined,
    currentPassword,
  };
  return (
    <ChangeDialog
      title="Your account"
      changes="/api/v1/auth/me"
      submit={() => api.PATCH('/api/v1/auth/me', { body })}
      onClose={onClose}
    >
      <TextInput
        {...required}
        label="Name"
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <TextInput
        label="E-mail address"
        type="email"
        autoComplete="username"
        readOnly={!me.global}
        value={email}
        onChange={(event) => setEmail(event.currentTarget.value)}
      />
      {mayHavePassword && (
        <PasswordField
          label="New password"
          isNew
          required={false}
          value={password}
          onChange={(event) => setPassword(event.currentTarget.value)}
        />
      )}
      {hasPassword && (password !== '' || email !== known) && (
        <PasswordField
          label="Current password"
          value={currentPassword}
          onChange={(event) => setCurrentPassword(event.currentTarget.value)}
        />
      )}
    </ChangeDialog>
  );
}

export function NamespaceDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [name, setName] = useState('');
  return (
    <ChangeDialog
      title="New namespace"
      verb="Make it"
      changes="/api/v1/namespaces"
      submit={() => api.POST('/api/v1/namespaces', { body: { name } })}
      onDone={() => location.assign(`/ui/settings/members?namespace=${name}`)}
      onClose={onClose}
    >
      <TextInput
        {...required}
        label="Name"
        description="It has its own tests, runs, secrets and people. Its name can't be changed."
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value.trim())}
      />
    </ChangeDialog>
  );
}
