import {
  currentIdentity,
  done,
  type Done,
  doneSchema,
  forbidden,
  inNamespace,
  roles,
  Route,
} from '@matinee/service-kit';
import { Body, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Database } from '../database.ts';
import { PublicAddress } from '../public-address.ts';
import { unauthenticated } from './token-authenticator.ts';
import { type KnownToken, Tokens } from './tokens.ts';

const signInSchema = z.union([
  z.strictObject({ code: z.string().max(500).describe('From the link that `matinee up` prints.') }),
  z.strictObject({ token: z.string().max(500).describe('An API token.') }),
]);
const meSchema = z
  .object({
    name: z.string(),
    namespace: z.string(),
    role: z.string().meta({ enum: [...roles] }),
    global: z.boolean(),
  })
  .meta({ id: 'Me' });

const cookieLifeMs = 30 * 24 * 60 * 60_000;

@Controller()
export class SignInController {
  constructor(
    private readonly tokens: Tokens,
    private readonly database: Database,
    private readonly address: PublicAddress,
  ) {}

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
  ): Promise<Done> {
    this.address.checkOrigin(request, { required: false });
    const proof =
      'code' in body ? await this.spendCode(body.code) : await this.findToken(body.token.trim());
    const { name, role, global, userId } = proof;
    const parent = proof.kind === 'api' ? proof : undefined;
    const expiresAt = new Date(
      Math.min(Date.now() + cookieLifeMs, parent?.expiresAt?.getTime() ?? Infinity),
    );
    const { secret } = await inNamespace(proof.namespace, () =>
      this.tokens.issue({
        kind: 'cookie',
        name,
        role,
        global,
        userId,
        parentId: parent?.id,
        expiresAt,
      }),
    );
    reply.header('set-cookie', this.address.writeCookie(request, secret, expiresAt));
    return done;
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
  ): Promise<Done> {
    this.address.checkOrigin(request, { required: false });
    const token = await this.tokens.find(this.address.readCookie(request) ?? '', 'cookie');
    if (token) await inNamespace(token.namespace, () => this.tokens.revoke(token.id));
    reply.header('set-cookie', this.address.writeCookie(request, '', new Date(0)));
    return done;
  }

  @Route('GET', '/auth/me', {
    name: 'getMe',
    summary: 'Says who is signed in',
    permission: 'read',
    reply: meSchema,
  })
  me(): z.infer<typeof meSchema> {
    const { name, namespace, role, global = false } = currentIdentity();
    return { name, namespace, role, global };
  }

  private async spendCode(code: string): Promise<KnownToken> {
    const link = await this.tokens.find(code, 'link');
    const spent =
      link &&
      (await inNamespace(link.namespace, () =>
        this.database.token.deleteMany({ where: { hash: link.hash } }),
      ));
    if (!link || !spent?.count)
      throw unauthenticated(
        'This sign-in link has been used or has expired. Start Matinee again for a new one, or sign in with a token.',
      );
    return link;
  }

  private async findToken(secret: string): Promise<KnownToken> {
    const token = await this.tokens.find(secret, 'api');
    if (!token) throw unauthenticated('The token is wrong, expired or revoked');
    if (token.role === 'runner') throw forbidden("A runner's token can't sign in");
    return token;
  }
}
