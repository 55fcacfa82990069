import { arrayMove } from '@dnd-kit/sortable';
import { ActionIcon, Group, Paper, Stack, Text } from '@mantine/core';
import { ArrowDown, ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { SmallButton } from '../../shared/controls.tsx';

interface CardsProps<Item> {
  /** What one is called, such as "Rule". */
  noun: string;
  adding: string;
  items: Item[] | undefined;
  blank: Item;
  onChange: (items: Item[] | undefined) => void;
  children: (item: Item, replace: (item: Item) => void, index: number) => ReactNode;
}

/** An ordered list of small forms. */
export function Cards<Item>({
  noun,
  adding,
  items = [],
  blank,
  onChange,
  children,
}: CardsProps<Item>): ReactElement {
  const change = (changed: Item[]): void => onChange(changed.length > 0 ? changed : undefined);
  return (
    <>
      {items.map((item, index) => {
        const name = `${noun} ${index + 1}`;
        return (
          <Paper key={index} withBorder p="sm" pt={8} role="group" aria-label={name}>
            <Stack gap="xs">
              <Group gap={0}>
                <Text size="sm" fw={600} mr="auto">
                  {name}
                </Text>
                {index > 0 && (
                  <ActionIcon
                    aria-label={`Move ${name.toLowerCase()} up`}
                    onClick={() => change(arrayMove(items, index, index - 1))}
                  >
                    <ArrowUp size={14} />
                  </ActionIcon>
                )}
                {index < items.length - 1 && (
                  <ActionIcon
                    aria-label={`Move ${name.toLowerCase()} down`}
                    onClick={() => change(arrayMove(items, index, index + 1))}
                  >
                    <ArrowDown size={14} />
                  </ActionIcon>
                )}
                <ActionIcon
                  aria-label={`Delete ${name.toLowerCase()}`}
                  onClick={() => change(items.toSpliced(index, 1))}
                >
                  <Trash2 size={14} />
                </ActionIcon>
              </Group>
              {children(item, (changed) => change(items.with(index, changed)), index)}
            </Stack>
          </Paper>
        );
      })}
      <SmallButton w="fit-content" icon={Plus} onClick={() => change([...items, blank])}>
        {adding}
      </SmallButton>
    </>
  );
}
