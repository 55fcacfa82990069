import {
  Alert,
  Button,
  Center,
  Paper,
  PasswordInput,
  type PasswordInputProps,
  Stack,
  Title,
} from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { dataOf } from '@matinee/api-client';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import logo from '../frame/logo.svg';
import { $api, api } from '../shared/api.ts';
import { triggerOf } from '../shared/forms.ts';

export const methodsQuery = $api.queryOptions(
  'get',
  '/api/v1/auth/methods',
  {},
  { staleTime: Infinity },
);

interface AuthPageProps {
  title: string;
  error?: string;
  onSubmit: (field: (name: string) => string) => void;
  children?: ReactNode;
}

/** The frame of each page that someone sees before they are signed in. */
export function AuthPage({ title, error, onSubmit, children }: AuthPageProps): ReactElement {
  useDocumentTitle(`${title} · Matinee`);
  return (
    <Center component="main" h="100%" bg="var(--sunken)">
      <Paper
        component="form"
        withBorder
        shadow="sm"
        p="xl"
        w={400}
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          onSubmit((name) => form.get(name) as string);
        }}
      >
        <Stack>
          <img src={logo} alt="" width={40} height={40} />
          <Title order={1} size="h3">
            {title}
          </Title>
          {error && <Alert color="red">{error}</Alert>}
          {children}
        </Stack>
      </Paper>
    </Center>
  );
}

export function PasswordField({
  isNew,
  ...input
}: PasswordInputProps & { isNew?: boolean; label: string }): ReactElement {
  return (
    <PasswordInput
      name="password"
      required
      autoComplete={isNew ? 'new-password' : 'current-password'}
      description={isNew && 'At least 12 characters'}
      minLength={isNew ? 12 : undefined}
      visibilityToggleButtonProps={{ 'aria-label': `Show the ${input.label.toLowerCase()}` }}
      {...input}
    />
  );
}

export function SsoButton({
  name,
  request,
}: {
  name: string;
  request: { next?: string; invitation?: string };
}): ReactElement {
  const start = useMutation({
    mutationFn: () => dataOf(api.POST('/api/v1/auth/oidc/start', { body: request })),
    onSuccess: ({ url }) => location.assign(url),
    meta: { failure: "The sign-in couldn't begin" },
  });
  return (
    <Button variant="default" {...triggerOf(start)}>
      Continue with {name}
    </Button>
  );
}
