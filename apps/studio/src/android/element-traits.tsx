import { Badge, Text } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import type { ReactElement } from 'react';

type Traits = 'uniqueness' | 'clickable' | 'editable' | 'scrollable' | 'checked' | 'enabled';
type Element = Partial<Pick<Schemas['LiveElement'], Traits>>;

const uniqueness = {
  unique: { colour: 'green', words: 'Unique', why: 'Its target finds no other element.' },
  several: { colour: 'orange', words: 'Several', why: 'Only its position tells it from its like.' },
  none: {
    colour: 'red',
    words: 'No target',
    why: 'It has no text, description or id: only a point.',
  },
};

/** What a device's inspector adds: what an element can do, and whether its target can be trusted. */
export function ElementTraits({ element }: { element: Element }): ReactElement | undefined {
  if (!element.uniqueness) return undefined;
  const { colour, words, why } = uniqueness[element.uniqueness];
  const abilities = [
    ...(['clickable', 'editable', 'scrollable'] as const).filter((ability) => element[ability]),
    ...(element.checked === undefined ? [] : [element.checked ? 'checked' : 'checkable']),
    ...(element.enabled === false ? ['disabled'] : []),
  ];
  return (
    <>
      <Text span inherit c="dimmed" w={116} flex="none" truncate title={abilities.join(', ')}>
        {abilities.join(', ')}
      </Text>
      <Badge component="span" color={colour} size="sm" fz={11} w={76} title={why}>
        {words}
      </Badge>
    </>
  );
}
