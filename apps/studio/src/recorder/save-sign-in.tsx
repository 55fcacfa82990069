import { Button, Group, Modal, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { api, refresh, withId } from '../shared/api.ts';
import { useOpenerRefocus } from '../shared/focus.ts';

export function SaveSignInDialog({
  sessionId,
  onClose,
}: {
  sessionId: string;
  onClose: () => void;
}): ReactElement {
  useOpenerRefocus();
  const [name, setName] = useState('');
  const save = useMutation({
    mutationFn: () =>
      api.POST('/api/v1/live-sessions/{id}/save-state', {
        ...withId(sessionId),
        body: { name: name.trim() },
      }),
    onSuccess() {
      void refresh('/api/v1/ui-storage-states');
      notifications.show({ color: 'green', message: `Saved the sign-in “${name.trim()}”` });
      onClose();
    },
    meta: { failure: false },
  });
  return (
    <Modal opened title="Save this sign-in" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <TextInput
          label="Name"
          description="Sessions and runs can start from its cookies and storage, which are kept encrypted."
          data-autofocus
          required
          withAsterisk={false}
          error={save.error?.message}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <Group justify="flex-end" mt="md">
          <Button type="submit" loading={save.isPending}>
            Save
          </Button>
        </Group>
      </form>
    </Modal>
  );
}
