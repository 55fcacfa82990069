import { asRefusal, conflict, Route } from '@matinee/service-kit';
import { Body, Controller, Get, Req, Res } from '@nestjs/common';
import { ApiExcludeEndpoint } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Cookies } from '../access/cookies.ts';
import { unauthenticated } from '../access/token-authenticator.ts';
import { PublicAddress } from '../public-address.ts';
import { linkCode } from './fields.ts';
import { Invitations } from './invitations.ts';
import { challengeSchema, OidcProvider } from './oidc-provider.ts';
import { SsoAccounts } from './sso-accounts.ts';

const callbackPath = '/api/v1/auth/oidc/callback';
const signInLimitMs = 15 * 60_000;

const startSchema = z.strictObject({
  next: z
    .string()
    .max(2000)
    .regex(/^\/ui\/[!-~]*$/, 'must be a page of the studio')
    .optional(),
  invitation: linkCode.optional(),
});
const startedSchema = z.object({ url: z.string().describe('Where to send the browser.') });
const pendingSchema = startSchema.extend(challengeSchema.shape);

@Controller()
export class SsoController {
  constructor(
    private readonly provider: OidcProvider,
    private readonly accounts: SsoAccounts,
    private readonly invitations: Invitations,
    private readonly cookies: Cookies,
    private readonly address: PublicAddress,
  ) {}

  @Route('POST', '/auth/oidc/start', {
    name: 'startSingleSignOn',
    summary: 'Begins a sign-in at the OIDC provider',
    permission: 'public',
    maxMegabytes: 1,
    reply: startedSchema,
  })
  async start(
    @Body({ schema: startSchema }) wish: z.infer<typeof startSchema>,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<z.infer<typeof startedSchema>> {
    this.address.checkOrigin(request, { required: false });
    if (this.provider.name === undefined)
      throw conflict('no_sso', 'This server has no single sign-on');
    const { url, challenge } = await this.provider.begin(this.address.urlOf(request, callbackPath));
    const pending = new URLSearchParams({ ...wish, ...challenge }).toString();
    this.address.writeCookie(reply, pending, new Date(Date.now() + signInLimitMs), 'sso');
    return { url: url.href };
  }

  @ApiExcludeEndpoint()
  @Get(callbackPath)
  async callback(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const next = await this.finish(request, reply).catch((error: unknown) => {
      const refusal = asRefusal(error);
      if (!refusal) throw error;
      // In a cookie and not in the address, so that no link can put its own words on our page.
      this.address.writeCookie(reply, refusal.message, new Date(Date.now() + 60_000), 'refusal');
      return '/ui/sign-in';
    });
    await reply.redirect(next, 303);
  }

  private async finish(request: FastifyRequest, reply: FastifyReply): Promise<string> {
    const kept = new URLSearchParams(this.address.readCookie(request, 'sso'));
    const pending = pendingSchema.safeParse(Object.fromEntries(kept)).data;
    if (!pending || this.provider.name === undefined)
      throw unauthenticated('The sign-in took too long. Try again.');
    this.address.writeCookie(reply, '', new Date(0), 'sso');
    const person = await this.provider.finish(this.address.urlOf(request, request.url), pending);
    const followed =
      pending.invitation === undefined
        ? undefined
        : await this.invitations.find(pending.invitation);
    const user = await this.accounts.admit(person, followed);
    await this.cookies.signInUser(user, reply, {
      action: 'signInWithSso',
      namespace: followed?.namespace,
    });
    return pending.next ?? '/ui/tests';
  }
}
