import { Badge } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import type { ReactElement } from 'react';
import { Caption } from '../shared/text.tsx';
import classes from './agent.module.css';

/** Each sentence beside the steps that stand for it, so that a person can see what a pass rests on. */
export function MarkdownItems({ items }: { items: Schemas['MarkdownItem'][] }): ReactElement {
  return (
    <ol className={classes.items} aria-label="Items">
      {items.map(({ text, kind, steps }, index) => (
        <li key={index}>
          {text}{' '}
          {kind !== 'action' && <Badge color={kind === 'check' ? 'blue' : 'gray'}>{kind}</Badge>}
          {steps.map((step, at) => (
            <Caption key={at}>{step}</Caption>
          ))}
        </li>
      ))}
    </ol>
  );
}
