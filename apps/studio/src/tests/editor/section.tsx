import { Stack, Title } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { Caption } from '../../shared/text.tsx';

export function Section({
  title,
  about,
  children,
}: {
  title: string;
  about?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <Stack component="section" aria-label={title} gap="xs" mb="xl">
      <div>
        <Title order={2} fz="sm">
          {title}
        </Title>
        {about && <Caption mt={2}>{about}</Caption>}
      </div>
      {children}
    </Stack>
  );
}
