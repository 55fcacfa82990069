import {
  conflict,
  currentIdentity,
  doneSchema,
  forbidden,
  invalid,
  roles,
  Route,
} from '@matinee/service-kit';
import { shortText } from '@matinee/steps';
import { Body, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Cookies } from '../access/cookies.ts';
import { unauthenticated } from '../access/token-authenticator.ts';
import { Tokens } from '../access/tokens.ts';
import { Database } from '../database.ts';
import type { User } from '../generated/client.ts';
import { PublicAddress } from '../public-address.ts';
import { email, givenPassword, linkCode, newPassword } from './fields.ts';
import { Passwords } from './passwords.ts';

const meSchema = z
  .object({
    name: z.string(),
    namespace: z.string(),
    role: z.string().meta({ enum: [...roles] }),
    global: z.boolean(),
    account: z
      .object({
        id: z.string(),
        email: z.string().nullable(),
        hasPassword: z.boolean(),
        mayHavePassword: z.boolean(),
      })
      .optional()
      .describe("Absent for a token that is no person's."),
  })
  .meta({ id: 'Me' });
const changeSchema = z.strictObject({
  name: shortText.optional(),
  email: email.optional().describe('Only an admin of the whole installation can change theirs.'),
  password: newPassword.optional(),
  currentPassword: givenPassword.optional(),
});
const resetSchema = z.strictObject({ code: linkCode, password: newPassword });

@Controller()
export class AccountController {
  constructor(
    private readonly database: Database,
    private readonly passwords: Passwords,
    private readonly tokens: Tokens,
    private readonly cookies: Cookies,
    private readonly address: PublicAddress,
  ) {}

  @Route('GET', '/auth/me', {
    name: 'getMe',
    summary: 'Says who is signed in',
    permission: 'read',
    reply: meSchema,
  })
  async me(): Promise<z.infer<typeof meSchema>> {
    const { name, namespace, role, global = false, userId } = currentIdentity();
    const user =
      userId === undefined ? null : await this.database.user.findUnique({ where: { id: userId } });
    const account = user && {
      id: user.id,
      email: user.email,
      hasPassword: user.passwordHash !== null,
      mayHavePassword: this.mayHavePassword(user),
    };
    return { name, namespace, role, global, account: account ?? undefined };
  }

  @Route('PATCH', '/auth/me', {
    name: 'changeAccount',
    summary: 'Changes your name or password. A new password signs you out everywhere else',
    permission: 'account',
    maxMegabytes: 1,
    reply: doneSchema,
  })
  async change(
    @Body({ schema: changeSchema }) {
      password,
      currentPassword = '',
      ...fields
    }: z.infer<typeof changeSchema>,
    @Req() request: FastifyRequest,
  ): Promise<void> {
    const { userId: id, tokenId } = currentIdentity();
    const user = await this.database.user.findUniqueOrThrow({ where: { id } });
    const address = fields.email ?? user.email;
    // Nothing checks that an address is one's own, and single sign-on finds accounts by it.
    if (address !== user.email && !user.global)
      throw forbidden("You can't change your e-mail address");
    if (password !== undefined && !this.mayHavePassword(user))
      throw forbidden('This account signs in with single sign-on');
    if (password !== undefined && address === null)
      throw invalid('email: is needed to sign in with a password');
    if ((password !== undefined || address !== user.email) && user.passwordHash !== null) {
      const guess = { email: user.email ?? '', password: currentPassword, address: request.ip };
      if (!(await this.passwords.isRight(guess, user.passwordHash)))
        throw invalid('currentPassword: is wrong');
    }
    if (address !== user.email && (await this.database.user.count({ where: { email: address } })))
      throw conflict('exists', `${address} already has an account`);
    const passwordHash = password === undefined ? undefined : await this.passwords.hash(password);
    await this.database.user.update({ where: { id }, data: { ...fields, passwordHash } });
    if (passwordHash) await this.tokens.signOutEverywhere(user.id, tokenId);
  }

  @Route('POST', '/auth/new-password', {
    name: 'setNewPassword',
    summary: "Sets a password with the code of an admin's link, and signs in",
    permission: 'public',
    maxMegabytes: 1,
    reply: doneSchema,
  })
  async reset(
    @Body({ schema: resetSchema }) { code, password }: z.infer<typeof resetSchema>,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    this.address.checkOrigin(request, { required: false });
    const user = (await this.tokens.spend(code, 'reset'))?.user;
    if (!user)
      throw unauthenticated('This link has been used or has expired. Ask an admin for a new one.');
    const passwordHash = await this.passwords.hash(password);
    await this.database.user.update({ where: { id: user.id }, data: { passwordHash } });
    await Promise.all([
      this.tokens.signOutEverywhere(user.id),
      this.passwords.forgive(user.email ?? ''),
    ]);
    await this.cookies.signInUser(user, reply, { action: 'setNewPassword' });
  }

  /** A password of their own would let someone stay in after the provider has shut them out. */
  private mayHavePassword({ subject, global, passwordHash }: User): boolean {
    return this.passwords.areAllowed && (subject === null || global || passwordHash !== null);
  }
}
