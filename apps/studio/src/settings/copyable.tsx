import { Button, Code, Group, Input, Modal, Stack, Text } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { CopyIcon } from '../shared/no-runner.tsx';

export function Copyable({
  label,
  what,
  text,
}: Record<'label' | 'what' | 'text', string>): ReactElement {
  return (
    <Input.Wrapper label={label} labelElement="div" role="group" aria-label={label}>
      <Group gap={4} wrap="nowrap" mt={2}>
        <Code block flex={1} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {text}
        </Code>
        <CopyIcon text={text} what={what} />
      </Group>
    </Input.Wrapper>
  );
}

export function ShownOnce({
  title,
  advice,
  onClose,
  children,
}: {
  title: string;
  advice?: string;
  onClose: () => void;
  children: ReactNode;
}): ReactElement {
  return (
    <Modal opened title={title} size="lg" closeOnClickOutside={false} onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm">Copy it now. It won't be shown again. {advice}</Text>
        {children}
        <Button ml="auto" onClick={onClose}>
          Done
        </Button>
      </Stack>
    </Modal>
  );
}
