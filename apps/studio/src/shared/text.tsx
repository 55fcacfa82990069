import { Text, type TextProps } from '@mantine/core';
import type { HTMLAttributes, ReactElement } from 'react';

type Props = TextProps & Omit<HTMLAttributes<HTMLParagraphElement>, keyof TextProps>;

/** Text that matters less than what is around it. */
export const Muted = (props: Props): ReactElement => <Text size="sm" c="dimmed" {...props} />;

/** The same, smaller. */
export const Caption = (props: Props): ReactElement => <Muted size="xs" {...props} />;
