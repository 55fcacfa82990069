import { Button, Code, Group, Input, Modal, Stack, Text } from '@mantine/core';
import { dataOf } from '@matinee/api-client';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { CopyIcon } from '../shared/no-runner.tsx';
import { ChangeDialog } from './controls.tsx';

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

interface LinkDialogProps extends Omit<ComponentProps<typeof ChangeDialog>, 'submit'> {
  /** The title once the link is made. */
  madeTitle?: string;
  lasts: string;
  make: () => Promise<{ data?: { link: string } }>;
}

/** Makes a link that works once, and shows it. */
export function LinkDialog({ madeTitle, lasts, make, ...dialog }: LinkDialogProps): ReactElement {
  const [link, setLink] = useState<string>();
  const submit = async (): Promise<void> => setLink((await dataOf(make())).link);
  if (link === undefined)
    return (
      <ChangeDialog {...dialog} verb="Make the link" submit={submit} onDone={() => undefined} />
    );
  return (
    <ShownOnce
      title={madeTitle ?? dialog.title}
      advice={`Send it to them alone. It works once, within ${lasts}.`}
      onClose={dialog.onClose}
    >
      <Copyable label="Link" what="the link" text={link} />
    </ShownOnce>
  );
}
