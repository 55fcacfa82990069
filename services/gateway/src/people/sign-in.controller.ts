import { doneSchema, forbidden, Route } from '@matinee/service-kit';
import { Body, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Cookies } from '../access/cookies.ts';
import { firstNamespace } from '../access/first-admin.ts';
import { unauthenticated } from '../access/token-authenticator.ts';
import { type KnownToken, Tokens } from '../access/tokens.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { Database } from '../database.ts';
import type { User } from '../generated/client.ts';
import { PublicAddress } from '../public-address.ts';
import { email, givenPassword, linkCode } from './fields.ts';
import { OidcProvider } from './oidc-provider.ts';
import { Passwords } from './passwords.ts';

const credentialsSchema = z.strictObject({ email, password: givenPassword });
const signInSchema = z.union([
  credentialsSchema,
  z.strictObject({ code: linkCode.describe('From the link that `matinee up` prints.') }),
  z.strictObject({ token: z.string().max(500).describe('An API token.') }),
]);
const methodsSchema = z.object({
  password: z.boolean().describe('Whether anyone could sign in with one.'),
  sso: z.string().optional().describe("The provider's name."),
  refusal: z.string().optional().describe("Why this browser's single sign-on has just failed."),
});

@Controller()
export class SignInController {
  constructor(
    private readonly tokens: Tokens,
    private readonly cookies: Cookies,
    private readonly passwords: Passwords,
    private readonly provider: OidcProvider,
    private readonly database: Database,
    private readonly address: PublicAddress,
    private readonly audit: AuditLog,
  ) {}

  @Route('GET', '/auth/methods', {
    name: 'listSignInMethods',
    summary: 'Says how people sign in here',
    permission: 'public',
    reply: methodsSchema,
  })
  async methods(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<z.infer<typeof methodsSchema>> {
    const refusal = this.address.readCookie(request, 'refusal');
    if (refusal !== undefined) this.address.writeCookie(reply, '', new Date(0), 'refusal');
    const someone = await this.database.user.findFirst({ where: { passwordHash: { not: null } } });
    return {
      password: this.passwords.areAllowed && someone !== null,
      sso: this.provider.name,
      refusal,
    };
  }

  @Route('POST', '/auth/sign-in', {
    name: 'signIn',
    summary: "Sets the studio's cookie",
    permission: 'public',
    maxMegabytes: 1,
    reply: doneSchema,
  })
  async signIn(
    @Body({ schema: signInSchema }) body: z.infer<typeof signInSchema>,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    this.address.checkOrigin(request, { required: false });
    if ('token' in body)
      await this.cookies.signInToken(await this.findToken(body.token.trim()), reply);
    else if ('code' in body)
      await this.cookies.signInUser(await this.spendCode(body.code), reply, {
        action: 'signInWithLink',
      });
    else
      await this.cookies.signInUser(await this.checkPassword(body, request), reply, {
        action: 'signInWithPassword',
      });
  }

  @Route('POST', '/auth/sign-out', {
    name: 'signOut',
    summary: "Ends the studio's cookie",
    permission: 'public',
    reply: doneSchema,
  })
  async signOut(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    this.address.checkOrigin(request, { required: false });
    const token = await this.cookies.find(request);
    if (token) await this.tokens.revoke(token.id);
    this.address.writeCookie(reply, '', new Date(0));
  }

  private async checkPassword(
    given: z.infer<typeof credentialsSchema>,
    request: FastifyRequest,
  ): Promise<User> {
    const user = await this.database.user.findUnique({ where: { email: given.email } });
    const isRight = await this.passwords.isRight(
      { ...given, address: request.ip },
      user?.passwordHash,
    );
    if (user && isRight) return user;
    if (user) {
      const namespace = (await this.cookies.homeOf(user)) ?? firstNamespace;
      const entry = {
        namespace,
        actor: user.name,
        actorId: user.id,
        action: 'signInWithPassword',
        status: 401,
      };
      await this.audit.record(request, entry);
    }
    throw unauthenticated('The e-mail address or the password is wrong');
  }

  private async spendCode(code: string): Promise<User> {
    const user = (await this.tokens.spend(code, 'link'))?.user;
    if (!user)
      throw unauthenticated(
        'This sign-in link has been used or has expired. Start Matinee again for a new one, or sign in with a token.',
      );
    return user;
  }

  private async findToken(secret: string): Promise<KnownToken> {
    const token = await this.tokens.find(secret, 'api');
    if (!token) throw unauthenticated('The token is wrong, expired or revoked');
    if (token.role === 'runner') throw forbidden("A runner's token can't sign in");
    return token;
  }
}
