import { Button, Group, Modal, Text } from '@mantine/core';
import { useBlocker } from '@tanstack/react-router';
import { type ReactElement, useEffect, useRef } from 'react';
import { SmallButton } from '../../shared/controls.tsx';
import type { Draft } from './draft.ts';
import type { SaveState } from './save-test.ts';

export function LeaveGuard({ draft, saving }: { draft: Draft; saving: SaveState }): ReactElement {
  const isChanged = useRef(false);
  useEffect(() => {
    isChanged.current = draft.isChanged;
  });
  const { status, proceed, reset } = useBlocker({
    shouldBlockFn: ({ current, next }) => isChanged.current && next.pathname !== current.pathname,
    enableBeforeUnload: () => isChanged.current,
    withResolver: true,
  });
  const stay = (): void => reset?.();
  const leave = (): void => {
    draft.forget();
    proceed?.();
  };
  return (
    <Modal opened={status === 'blocked'} title="Leave with unsaved changes?" onClose={stay}>
      <Text size="sm">Your changes to this test aren't saved yet.</Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button size="xs" variant="subtle" color="red" mr="auto" onClick={leave}>
          Discard and leave
        </Button>
        <SmallButton data-autofocus onClick={stay}>
          Stay
        </SmallButton>
        <Button
          size="xs"
          loading={saving.isPending}
          onClick={() => void saving.save().then((isSaved) => (isSaved ? leave() : stay()))}
        >
          Save and leave
        </Button>
      </Group>
    </Modal>
  );
}
