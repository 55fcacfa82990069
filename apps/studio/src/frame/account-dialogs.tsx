import { TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useSuspenseQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { ChangeDialog } from '../settings/controls.tsx';
import { api, meQuery } from '../shared/api.ts';
import type { DialogProps } from '../shared/forms.ts';
import { PasswordField } from '../sign-in/auth-page.tsx';

export function AccountDialog({ onClose }: DialogProps): ReactElement {
  const me = useSuspenseQuery(meQuery).data;
  const { email: known, hasPassword, mayHavePassword } = me.account ?? {};
  const [name, setName] = useInputState(me.name);
  const [email, setEmail] = useInputState(known ?? '');
  const [password, setPassword] = useInputState('');
  const [currentPassword, setCurrentPassword] = useInputState('');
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
      <TextInput required label="Name" data-autofocus value={name} onChange={setName} />
      <TextInput
        label="E-mail address"
        type="email"
        autoComplete="username"
        readOnly={!me.global}
        value={email}
        onChange={setEmail}
      />
      {mayHavePassword && (
        <PasswordField
          label="New password"
          isNew
          required={false}
          value={password}
          onChange={setPassword}
        />
      )}
      {hasPassword && (password !== '' || email !== known) && (
        <PasswordField
          label="Current password"
          value={currentPassword}
          onChange={setCurrentPassword}
        />
      )}
    </ChangeDialog>
  );
}

export function NamespaceDialog({ onClose }: DialogProps): ReactElement {
  const [name, setName] = useInputState('');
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
        required
        label="Name"
        description="It has its own tests, runs, secrets and people. Its name can't be changed."
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value.trim())}
      />
    </ChangeDialog>
  );
}
