import { Group, Kbd, Modal, Stack, Text, Title } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import type { ReactElement } from 'react';
import type { DialogProps } from '../shared/forms.ts';
import { hotkeys } from '../shared/hotkeys.ts';

const all = Object.values(hotkeys);
const places = [...new Set(all.map(({ where }) => where))];

export function HotkeySheet({ opened, onClose }: DialogProps & { opened: boolean }): ReactElement {
  const names: Record<string, string> = { mod: useOs() === 'macos' ? '⌘' : 'Ctrl', shift: 'Shift' };
  const keysOf = (keys: string): string[] =>
    keys
      .replace('shift+?', '?')
      .split('+')
      .map((key) => names[key] ?? key);
  return (
    <Modal opened={opened} onClose={onClose} title="Hotkeys">
      <Stack>
        {places.map((place) => (
          <Stack key={place} gap={6}>
            <Title order={3} fz="xs" c="dimmed">
              {place}
            </Title>
            {all
              .filter(({ where }) => where === place)
              .map(({ keys, does }) => (
                <Group key={does} gap={4}>
                  <Text size="sm" mr="auto">
                    {does}
                  </Text>
                  {keysOf(keys).map((key) => (
                    <Kbd key={key}>{key}</Kbd>
                  ))}
                </Group>
              ))}
          </Stack>
        ))}
      </Stack>
    </Modal>
  );
}
