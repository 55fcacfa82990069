import { Alert, Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { useOpenerRefocus } from '../shared/focus.ts';

interface FormDialogProps {
  title: string;
  /** The words on the button that submits it. */
  action: string;
  size?: string;
  disabled?: boolean;
  /** The change that submitting starts. */
  state: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that is open for as long as it is mounted. */
export function FormDialog({
  title,
  action,
  size,
  disabled,
  state,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactElement {
  useOpenerRefocus();
  return (
    <Modal opened title={title} size={size} onClose={onClose}>
      <Stack
        component="form"
        gap="sm"
        onSubmit={(event) => {
          event.preventDefault();
          if (!disabled && !state.isPending) onSubmit();
        }}
      >
        {children}
        {state.error && <Alert color="red">{state.error.message}</Alert>}
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button size="xs" variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button size="xs" type="submit" loading={state.isPending} disabled={disabled}>
            {action}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
