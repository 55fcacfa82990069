import { inNamespace, Settings, sha256 } from '@matinee/service-kit';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '../database.ts';
import { newSecret, type TokenFields, Tokens } from './tokens.ts';

export const firstNamespace = 'default';
export const firstAdminId = 'first-admin';
const linkLifeMs = 24 * 60 * 60_000;

/** What a new installation starts with: a namespace, an admin, and the tokens that its settings name. */
@Injectable()
export class FirstAdmin implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly tokens: Tokens,
    private readonly settings: Settings,
  ) {}

  async onModuleInit(): Promise<void> {
    const { MATINEE_ADMIN_TOKEN: admin, MATINEE_SHARED_RUNNER_TOKEN: runner } = this.settings.pick(
      'MATINEE_ADMIN_TOKEN',
      'MATINEE_SHARED_RUNNER_TOKEN',
    );
    await this.database.namespace.createMany({
      data: { id: firstNamespace },
      skipDuplicates: true,
    });
    await this.database.user.createMany({
      data: { id: firstAdminId, name: 'Admin', global: true },
      skipDuplicates: true,
    });
    if (admin)
      await this.keep(admin, {
        id: 'admin-setting',
        kind: 'api',
        name: 'MATINEE_ADMIN_TOKEN',
        role: 'admin',
        global: true,
        userId: firstAdminId,
      });
    if (runner)
      await this.keep(runner, {
        id: 'runner-setting',
        kind: 'api',
        name: 'Built-in runners',
        role: 'runner',
        global: true,
      });
  }

  /** A code that signs the first admin in, once. It replaces the one before. */
  async signInCode(): Promise<string> {
    const code = newSecret();
    await this.keep(code, {
      id: 'admin-link',
      kind: 'link',
      name: 'Sign-in link',
      role: 'admin',
      userId: firstAdminId,
      expiresAt: new Date(Date.now() + linkLifeMs),
    });
    return code;
  }

  private keep(secret: string, fields: TokenFields & { id: string }): Promise<void> {
    return inNamespace(firstNamespace, async () => {
      const hash = sha256(secret);
      const replaced = await this.database.token.findFirst({
        where: { id: fields.id, hash: { not: hash } },
      });
      if (replaced) await this.tokens.revoke(replaced.id);
      await this.database.token.createMany({ data: { ...fields, hash }, skipDuplicates: true });
    });
  }
}
