import { Button, Group, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { triggerOf } from '../shared/forms.ts';

interface ComposerProps {
  placeholder: string;
  minRows: number;
  disabled?: boolean;
  /** The text stays if this rejects. */
  send: (message: string) => Promise<unknown>;
}

export function Composer({ placeholder, minRows, disabled, send }: ComposerProps): ReactElement {
  const [message, setMessage] = useInputState('');
  const sending = useMutation({
    mutationFn: () => send(message),
    onSuccess: () => setMessage(''),
    meta: { failure: "The message wasn't sent" },
  });
  const isReady = !disabled && !sending.isPending && message.trim() !== '';
  return (
    <Group align="flex-end" gap="xs" wrap="nowrap">
      <Textarea
        aria-label="Message"
        flex={1}
        autosize
        autoFocus
        minRows={minRows}
        maxRows={10}
        placeholder={placeholder}
        value={message}
        onChange={setMessage}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (isReady) sending.mutate();
        }}
      />
      <Button disabled={!isReady} {...triggerOf(sending)}>
        Send
      </Button>
    </Group>
  );
}
