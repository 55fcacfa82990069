import { Button, Code, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { ScanSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { CopyIcon } from '../../shared/no-runner.tsx';
import type { Area } from './mirror.tsx';
import { control, type Phone } from './queries.ts';

export function Elements({
  phone,
  outline,
}: {
  phone: Phone;
  outline: (area?: Area) => void;
}): ReactElement {
  const read = useMutation({
    mutationFn: () => control(phone, { type: 'inspect' }),
    meta: { failure: "The screen wasn't read" },
  });
  const { width = 1, height = 1, app, elements = [] } = read.data?.screen ?? {};
  const telling = elements.filter(
    (element) => element.text ?? element.description ?? (element.clickable || element.editable),
  );
  return (
    <Stack gap="xs">
      <Group>
        <Button
          variant="default"
          leftSection={<ScanSearch size={16} />}
          loading={read.isPending}
          disabled={!phone.capabilities.includes('control')}
          onClick={() => read.mutate()}
        >
          Read the screen
        </Button>
        <Text size="sm" c="dimmed">
          {read.data ? app : 'Each element comes with a target for a scenario.'}
        </Text>
      </Group>
      <Stack component="ul" aria-label="Elements" gap={2} p={0} m={0}>
        {telling.map((element, index) => {
          const target = JSON.stringify(element.target);
          const show = (): void =>
            outline({
              left: element.x / width,
              top: element.y / height,
              width: element.width / width,
              height: element.height / height,
            });
          return (
            <Group
              component="li"
              key={index}
              gap="xs"
              wrap="nowrap"
              onPointerEnter={show}
              onFocus={show}
              onPointerLeave={() => outline()}
              onBlur={() => outline()}
            >
              <Text size="sm" c="dimmed" w={130} flex="none" truncate>
                {element.class.split('.').at(-1)}
              </Text>
              <Code>{target}</Code>
              <CopyIcon text={target} what="the target" />
            </Group>
          );
        })}
      </Stack>
    </Stack>
  );
}
