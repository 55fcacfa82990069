import { nextCursor, readPage, Route } from '@matinee/service-kit';
import { Controller, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import { type ByDevice, byDeviceSchema } from '../routes.ts';

const daySchema = z
  .object({
    day: z.string().describe('In UTC. A job counts on the day that it ended.'),
    deviceId: z.string(),
    deviceName: z.string(),
    busyMs: z.int().describe('In runs, load jobs and installs.'),
    attachedMs: z.int().describe('With a runner attached to its browser.'),
    passed: z.int(),
    failed: z.int(),
    broken: z.int(),
  })
  .meta({ id: 'PhoneUsage' });
const listSchema = z.object({ usage: z.array(daySchema), nextCursor });

@Controller()
export class UsageController {
  constructor(private readonly database: Database) {}

  @Route('GET', '/companion/usage', {
    name: 'listPhoneUsage',
    summary: 'Lists how busy each phone was on each day, and its verdicts',
    permission: 'read',
    reply: listSchema,
    tool: { name: 'companion_usage_list' },
  })
  async list(
    @Query({ schema: byDeviceSchema }) query: ByDevice,
  ): Promise<z.infer<typeof listSchema>> {
    const page = await readPage(query, ['id', 'desc'], ({ where, ...rest }) =>
      this.database.usage.findMany({ where: { ...where, deviceId: query.deviceId }, ...rest }),
    );
    const usage = page.rows.map((row) =>
      daySchema.parse({
        ...row,
        day: row.id.slice(0, 10),
        busyMs: Math.round(row.busyMs),
        attachedMs: Math.round(row.attachedMs),
      }),
    );
    return { usage, nextCursor: page.nextCursor };
  }
}
