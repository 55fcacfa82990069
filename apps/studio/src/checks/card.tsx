import { Group, Text } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import classes from './checks.module.css';

interface CardProps {
  title: string;
  summary: ReactNode;
  children: ReactNode;
}

export function Card({ title, summary, children }: CardProps): ReactElement {
  return (
    <section aria-label={title} className={classes.card}>
      <Group gap="xs" mb={6}>
        <Text component="h3" size="sm" fw={600}>
          {title}
        </Text>
        <Text component="div" size="sm" c="dimmed">
          {summary}
        </Text>
      </Group>
      {children}
    </section>
  );
}
