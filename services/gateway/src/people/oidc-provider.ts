import { Log, serviceSettings, Settings, unavailable } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import * as oidc from 'openid-client';
import { z } from 'zod';
import { unauthenticated } from '../access/token-authenticator.ts';
import { email } from './fields.ts';

const oidcSettings = serviceSettings
  .pick({
    MATINEE_OIDC_ISSUER: true,
    MATINEE_OIDC_CLIENT_ID: true,
    MATINEE_OIDC_CLIENT_SECRET: true,
    MATINEE_OIDC_NAME: true,
    MATINEE_OIDC_DEFAULT_ROLE: true,
  })
  .refine(
    (given) => given.MATINEE_OIDC_ISSUER === undefined || given.MATINEE_OIDC_CLIENT_ID !== '',
    {
      path: ['MATINEE_OIDC_CLIENT_ID'],
      error: 'is needed with MATINEE_OIDC_ISSUER',
    },
  );

/** What ties the provider's answer to the browser that asked. */
export const challengeSchema = z.object({
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
});
type Challenge = z.infer<typeof challengeSchema>;

export interface Person {
  subject: string;
  name?: string;
  /** Only if the provider has verified it. */
  email?: string;
}

/** The authorization code flow, with PKCE. */
@Injectable()
export class OidcProvider {
  /** For the button. Absent if there is no provider. */
  readonly name?: string;
  readonly defaultRole?: 'editor' | 'viewer';
  private readonly settings: z.infer<typeof oidcSettings>;
  private configuration?: oidc.Configuration;

  constructor(
    settings: Settings,
    private readonly log: Log,
  ) {
    this.settings = settings.read(oidcSettings);
    this.name = this.settings.MATINEE_OIDC_ISSUER && this.settings.MATINEE_OIDC_NAME;
    this.defaultRole = this.settings.MATINEE_OIDC_DEFAULT_ROLE;
  }

  async begin(callback: URL): Promise<{ url: URL; challenge: Challenge }> {
    const challenge = {
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
      verifier: oidc.randomPKCECodeVerifier(),
    };
    const url = oidc.buildAuthorizationUrl(await this.discover(), {
      redirect_uri: callback.href,
      scope: 'openid email profile',
      state: challenge.state,
      nonce: challenge.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(challenge.verifier),
      code_challenge_method: 'S256',
    });
    return { url, challenge };
  }

  async finish(arrivedAt: URL, { state, nonce, verifier }: Challenge): Promise<Person> {
    const configuration = await this.discover();
    try {
      const tokens = await oidc.authorizationCodeGrant(configuration, arrivedAt, {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      const id = tokens.claims() as oidc.IDToken;
      const hasMore = id.email === undefined && configuration.serverMetadata().userinfo_endpoint;
      const claims = hasMore
        ? await oidc.fetchUserInfo(configuration, tokens.access_token, id.sub)
        : id;
      return {
        subject: `${id.iss} ${id.sub}`,
        name: typeof claims.name === 'string' ? claims.name.slice(0, 200) : undefined,
        email: claims.email_verified === true ? email.safeParse(claims.email).data : undefined,
      };
    } catch (error) {
      this.log.warn({ err: error }, 'A single sign-on failed');
      throw unauthenticated("The provider didn't confirm the sign-in");
    }
  }

  private async discover(): Promise<oidc.Configuration> {
    const {
      MATINEE_OIDC_ISSUER: issuer = '',
      MATINEE_OIDC_CLIENT_ID: id,
      MATINEE_OIDC_CLIENT_SECRET: secret,
    } = this.settings;
    const options = {
      timeout: 10,
      execute: issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [],
    };
    this.configuration ??= await oidc
      .discovery(new URL(issuer), id, secret, undefined, options)
      .catch((error: unknown) => {
        this.log.warn({ err: error }, 'Could not read the settings of the OIDC provider');
        throw unavailable(
          "The sign-on provider can't be reached. The cause is in the server's log.",
        );
      });
    return this.configuration;
  }
}
