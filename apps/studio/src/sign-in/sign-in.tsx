import {
  Alert,
  Button,
  Center,
  Code,
  Paper,
  PasswordInput,
  Stack,
  Text,
  Title,
} from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import { type ReactElement, useEffect, useState } from 'react';
import logo from '../frame/logo.svg';
import { api } from '../shared/api.ts';

const route = getRouteApi('/ui/sign-in');

export function SignIn(): ReactElement {
  useDocumentTitle('Sign in · Matinee');
  const { next = '/ui/tests' } = route.useSearch();
  const [token, setToken] = useState('');
  const {
    mutate: signIn,
    error,
    isPending,
    isSuccess,
  } = useMutation({
    mutationFn: (body: { code: string } | { token: string }) =>
      api.POST('/api/v1/auth/sign-in', { body }),
    onSuccess: () => location.replace(next),
    meta: { failure: false },
  });

  // The code is in the fragment, which reaches no server's log, and leaves the history at once.
  useEffect(() => {
    const spendCode = (): void => {
      const code = location.hash.slice(1);
      if (!code) return;
      history.replaceState(history.state, '', location.pathname + location.search);
      signIn({ code });
    };
    spendCode();
    addEventListener('hashchange', spendCode);
    return () => removeEventListener('hashchange', spendCode);
  }, [signIn]);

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
          signIn({ token });
        }}
      >
        <Stack>
          <img src={logo} alt="" width={40} height={40} />
          <Title order={1} size="h3">
            Sign in to Matinee
          </Title>
          <Text size="sm" c="dimmed">
            Open the link that <Code>matinee up</Code> printed, or paste a token.
          </Text>
          {error && <Alert color="red">{error.message}</Alert>}
          <PasswordInput
            label="Token"
            value={token}
            onChange={(event) => setToken(event.currentTarget.value)}
            autoFocus
            required
            withAsterisk={false}
            visibilityToggleButtonProps={{ 'aria-label': 'Show the token' }}
          />
          <Button type="submit" loading={isPending || isSuccess}>
            Sign in
          </Button>
        </Stack>
      </Paper>
    </Center>
  );
}
