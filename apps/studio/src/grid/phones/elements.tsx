import { Button, Code, Group, Paper, Stack } from '@mantine/core';
import { dataOf, type Schemas } from '@matinee/api-client';
import { useMutation } from '@tanstack/react-query';
import { ScanSearch } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { ElementTraits } from '../../android/element-traits.tsx';
import { api, withId } from '../../shared/api.ts';
import { CopyIcon } from '../../shared/no-runner.tsx';
import { Muted } from '../../shared/text.tsx';
import type { Area } from './mirror.tsx';
import { type Phone } from './queries.ts';

type Element = Schemas['PhoneElement'];

interface Inspector {
  screen?: Schemas['PhoneScreen'];
  isReading: boolean;
  read: () => void;
  picked?: Element;
  /** Takes fractions of the screen. */
  pickAt: (point: { x: number; y: number }) => void;
  pointAt: (element?: Element) => void;
  outlined?: Area;
}

export function useInspector(phone: Phone): Inspector {
  const [pointed, pointAt] = useState<Element>();
  const read = useMutation({
    mutationFn: () => dataOf(api.GET('/api/v1/companion/live/{id}/elements', withId(phone.id))),
    meta: { failure: "The screen wasn't read" },
  });
  const { width = 1, height = 1 } = read.data ?? {};
  const pick = useMutation({
    mutationFn: ({ x, y }: { x: number; y: number }) =>
      dataOf(
        api.GET('/api/v1/companion/live/{id}/element-at', {
          params: { path: { id: phone.id }, query: { x: x * width, y: y * height } },
        }),
      ),
    meta: { failure: 'Nothing was picked' },
  });
  const shown = pointed ?? pick.data;
  return {
    screen: read.data,
    isReading: read.isPending,
    read() {
      pick.reset();
      read.mutate();
    },
    picked: pick.data,
    pickAt: pick.mutate,
    pointAt,
    outlined: shown && {
      left: shown.x / width,
      top: shown.y / height,
      width: shown.width / width,
      height: shown.height / height,
    },
  };
}

function Facts({ element }: { element: Element }): ReactElement {
  const target = JSON.stringify(element.target);
  return (
    <Group gap="xs" wrap="nowrap" fz="sm">
      <Muted w={130} flex="none" truncate>
        {element.class.split('.').at(-1)}
      </Muted>
      <Code>{target}</Code>
      <CopyIcon text={target} what="the target" />
      <Group gap="xs" wrap="nowrap" ml="auto" flex="none">
        <ElementTraits element={element} />
      </Group>
    </Group>
  );
}

export function Elements({
  phone,
  inspector: { screen, isReading, read, picked, pointAt },
}: {
  phone: Phone;
  inspector: Inspector;
}): ReactElement {
  const telling = (screen?.elements ?? []).filter(
    ({ text, description, clickable, editable, scrollable }) =>
      text ?? description ?? (clickable || editable || scrollable),
  );
  return (
    <Stack gap="xs">
      <Group>
        <Button
          variant="default"
          leftSection={<ScanSearch size={16} />}
          loading={isReading}
          disabled={!phone.capabilities.includes('control')}
          onClick={read}
        >
          Read the screen
        </Button>
        <Muted>
          {screen
            ? `A click on ${screen.app ?? 'the screen'} now picks, and doesn’t tap.`
            : 'Each element comes with a target for a scenario.'}
        </Muted>
      </Group>
      {picked && (
        <Paper withBorder p="xs" role="group" aria-label="Picked">
          <Facts element={picked} />
        </Paper>
      )}
      <Stack component="ul" aria-label="Elements" gap={2} px="xs" m={0}>
        {telling.map((element, index) => (
          <li
            key={index}
            style={{ listStyle: 'none' }}
            onPointerEnter={() => pointAt(element)}
            onFocus={() => pointAt(element)}
            onPointerLeave={() => pointAt()}
            onBlur={() => pointAt()}
          >
            <Facts element={element} />
          </li>
        ))}
      </Stack>
    </Stack>
  );
}
