import { Button, Group, Textarea } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';

interface ComposerProps {
  placeholder: string;
  minRows: number;
  disabled?: boolean;
  /** The text stays if this rejects. */
  send: (message: string) => Promise<unknown>;
}

export function Composer({ placeholder, minRows, disabled, send }: ComposerProps): ReactElement {
  const [message, setMessage] = useState('');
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
        onChange={(event) => setMessage(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (isReady) sending.mutate();
        }}
      />
      <Button disabled={!isReady} loading={sending.isPending} onClick={() => sending.mutate()}>
        Send
      </Button>
    </Group>
  );
}
