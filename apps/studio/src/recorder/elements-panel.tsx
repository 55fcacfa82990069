import { Badge, Group, TextInput, UnstyledButton } from '@mantine/core';
import { useDebouncedValue, useInputState } from '@mantine/hooks';
import { dataOf, type Schemas } from '@matinee/api-client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { RefreshCw, Search } from 'lucide-react';
import type { ReactElement } from 'react';
import { ElementTraits } from '../android/element-traits.tsx';
import type { Live } from '../live/session.ts';
import { api, withId } from '../shared/api.ts';
import { IconButton } from '../shared/controls.tsx';
import { useHotkey } from '../shared/hotkeys.ts';
import { Caption } from '../shared/text.tsx';
import classes from './recorder.module.css';

type Element = Schemas['LiveElement'];

export interface ElementActions {
  onPoint: (element: Element | undefined) => void;
  onChoose: (element: Element) => void;
}

export function ElementsPanel({
  live: { session, page },
  onPoint,
  onChoose,
}: { live: Live } & ElementActions): ReactElement {
  const [typed, setTyped] = useInputState('');
  const [query] = useDebouncedValue(typed.trim(), 200);
  const [revision] = useDebouncedValue(session.revision, 500);
  const at = withId(session.sessionId);
  const { data, error, refetch } = useQuery({
    queryKey: ['elements', session.sessionId, page?.url, revision, query],
    queryFn: (): Promise<{ elements?: Element[]; truncated: boolean }> =>
      query
        ? dataOf(
            api.POST('/api/v1/live-sessions/{id}/find', { ...at, body: { query, limit: 100 } }),
          )
        : dataOf(api.POST('/api/v1/live-sessions/{id}/inspect', { ...at, body: {} })),
    enabled: session.status === 'open',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  useHotkey('inspect', () => void refetch());

  return (
    <>
      <Group gap={4} px="xs" pt="xs" pb={4}>
        <TextInput
          size="xs"
          flex={1}
          aria-label="Find an element"
          placeholder="Find an element"
          leftSection={<Search size={14} />}
          value={typed}
          onChange={setTyped}
        />
        <IconButton
          label="Read the elements again"
          icon={<RefreshCw size={15} />}
          onClick={() => void refetch()}
        />
      </Group>
      <div className={classes.entries}>
        {data?.elements?.map((element, index) => (
          <UnstyledButton
            key={index}
            className={classes.entry}
            onPointerEnter={() => onPoint(element)}
            onPointerLeave={() => onPoint(undefined)}
            onFocus={() => onPoint(element)}
            onBlur={() => onPoint(undefined)}
            onClick={() => onChoose(element)}
          >
            <Badge component="span" color="gray" size="sm" fz={11} w={84}>
              {element.role ?? element.tag}
            </Badge>
            <span className={classes.clipped}>{element.text}</span>
            <span className={classes.aside}>{element.description}</span>
            <ElementTraits element={element} />
          </UnstyledButton>
        ))}
        <Caption px="sm" py={4}>
          {error?.message ??
            (data?.truncated
              ? 'There are more. Search to find them.'
              : data?.elements?.length === 0 && 'No element matches.')}
        </Caption>
      </div>
    </>
  );
}
