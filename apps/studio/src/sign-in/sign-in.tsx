import { Anchor, Button, Code, Divider, TextInput } from '@mantine/core';
import { useMutation, useSuspenseQuery } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import { type ReactElement, useEffect, useState } from 'react';
import { api } from '../shared/api.ts';
import { Caption, Muted } from '../shared/text.tsx';
import { AuthPage, methodsQuery, PasswordField, SsoButton } from './auth-page.tsx';

const route = getRouteApi('/ui/sign-in');

type Proof = { code: string } | { token: string } | { email: string; password: string };

export function SignIn(): ReactElement {
  const { next = '/ui/tests' } = route.useSearch();
  const { password, sso, refusal } = useSuspenseQuery(methodsQuery).data;
  const isForTeams = password || sso !== undefined;
  const [withToken, setWithToken] = useState(!isForTeams);
  const {
    mutate: signIn,
    error,
    isPending,
    isSuccess,
  } = useMutation({
    mutationFn: (body: Proof) => api.POST('/api/v1/auth/sign-in', { body }),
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

  const submit = (
    <Button type="submit" loading={isPending || isSuccess}>
      Sign in
    </Button>
  );
  return (
    <AuthPage
      title="Sign in to Matinee"
      error={error?.message ?? refusal}
      onSubmit={(field) =>
        signIn(
          withToken
            ? { token: field('token') }
            : { email: field('email'), password: field('password') },
        )
      }
    >
      {withToken && (
        <>
          <Muted>
            Open the link that <Code>matinee up</Code> printed, or paste a token.
          </Muted>
          <PasswordField name="token" label="Token" autoComplete="off" autoFocus />
          {submit}
        </>
      )}
      {!withToken && sso && <SsoButton name={sso} request={{ next }} />}
      {!withToken && sso && password && <Divider label="or" />}
      {!withToken && password && (
        <>
          <TextInput
            name="email"
            type="email"
            label="E-mail address"
            autoComplete="username"
            autoFocus
            required
          />
          <PasswordField label="Password" />
          {submit}
          <Caption>Forgot your password? An admin can send you a link to set a new one.</Caption>
        </>
      )}
      {isForTeams && (
        <Anchor
          component="button"
          type="button"
          size="xs"
          ta="start"
          onClick={() => setWithToken(!withToken)}
        >
          {withToken ? 'Sign in with an account' : 'Sign in with a token'}
        </Anchor>
      )}
    </AuthPage>
  );
}
