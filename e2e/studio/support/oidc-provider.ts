import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

/** A real OpenID provider, with a sign-in page of ours that believes whatever name it is given. */
export async function startProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://localhost:${server.address().port}`;
  const client = { client_id: 'matinee', client_secret: 'a-secret-for-these-tests' };

  function serve(redirectUri: string) {
    const provider = new Provider(issuer, {
      clients: [
        {
          ...client,
          redirect_uris: [redirectUri],
          token_endpoint_auth_method: 'client_secret_post',
        },
      ],
      claims: { email: ['email', 'email_verified'], profile: ['name'] },
      cookies: { keys: ['a-key-for-these-tests'] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, sub) => ({
        accountId: sub,
        claims: () => ({
          sub,
          name: sub,
          email: `${sub.replace('unverified-', '')}@example.com`,
          email_verified: !sub.startsWith('unverified-'),
        }),
      }),
    });
    const answer = provider.callback();
    server.on('request', async (request, response) => {
      if (!request.url.startsWith('/interaction/')) return answer(request, response);
      if (request.method === 'GET')
        return response
          .setHeader('content-type', 'text/html')
          .end('<form method="post"><input name="who" aria-label="Who"></form>');
      const accountId = new URLSearchParams(await text(request)).get('who');
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope('openid email profile');
      const consent = { grantId: await grant.save() };
      return provider.interactionFinished(request, response, { login: { accountId }, consent });
    });
  }

  return {
    issuer,
    serve,
    env: {
      MATINEE_OIDC_ISSUER: issuer,
      MATINEE_OIDC_CLIENT_ID: client.client_id,
      MATINEE_OIDC_CLIENT_SECRET: client.client_secret,
      MATINEE_OIDC_NAME: 'Acme',
    },
    close: () => server.close().closeAllConnections(),
  };
}
