import { Stack, Text, Title } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';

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
        {about && (
          <Text size="xs" c="dimmed" mt={2}>
            {about}
          </Text>
        )}
      </div>
      {children}
    </Stack>
  );
}
