import {
  currentIdentity,
  nextCursor,
  notFound,
  type PageQuery,
  pageQuerySchema,
  readPage,
  Route,
} from '@matinee/service-kit';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { Tokens } from '../access/tokens.ts';
import { Database } from '../database.ts';
import type { Role, User } from '../generated/client.ts';
import { memberRole } from './fields.ts';

const memberSchema = z
  .object({ id: z.string(), name: z.string(), email: z.string().nullable(), role: memberRole })
  .meta({ id: 'Member' });
type Member = z.infer<typeof memberSchema>;
const listSchema = z.object({ members: z.array(memberSchema), nextCursor });
const changeSchema = z.strictObject({ role: memberRole });

const present = ({ id, name, email }: User, role?: Role): Member => ({
  id,
  name,
  email,
  role: memberRole.parse(role),
});

@Controller()
export class MembersController {
  constructor(
    private readonly database: Database,
    private readonly tokens: Tokens,
  ) {}

  @Route('GET', '/members', {
    name: 'listMembers',
    summary: 'Lists the people who have a role in the namespace',
    permission: 'admin',
    reply: listSchema,
  })
  async list(
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<z.infer<typeof listSchema>> {
    const here = { namespace: currentIdentity().namespace };
    const page = await readPage(query, ['name', 'asc'], ({ where, ...rest }) =>
      this.database.user.findMany({
        where: { ...where, memberships: { some: here } },
        include: { memberships: { where: here } },
        ...rest,
      }),
    );
    return {
      members: page.rows.map((user) => present(user, user.memberships[0]?.role)),
      nextCursor: page.nextCursor,
    };
  }

  @Route('PUT', '/members/:id', {
    name: 'changeRole',
    summary: "Changes a member's role, at once",
    permission: 'admin',
    reply: memberSchema,
  })
  async change(
    @Param('id') userId: string,
    @Body({ schema: changeSchema }) data: z.infer<typeof changeSchema>,
  ): Promise<Member> {
    const member = await this.find(userId);
    await this.database.membership.updateMany({ where: { userId }, data });
    await this.tokens.endStreamsOf(userId);
    return { ...member, ...data };
  }

  @Route('DELETE', '/members/:id', {
    name: 'removeMember',
    summary: "Takes a member's role away, at once",
    permission: 'admin',
    reply: memberSchema,
  })
  async remove(@Param('id') userId: string): Promise<Member> {
    const member = await this.find(userId);
    await this.database.membership.deleteMany({ where: { userId } });
    await this.tokens.endStreamsOf(userId);
    return member;
  }

  private async find(userId: string): Promise<Member> {
    const membership = await this.database.membership.findFirst({
      where: { userId },
      include: { user: true },
    });
    if (!membership) throw notFound('member');
    return present(membership.user, membership.role);
  }
}
