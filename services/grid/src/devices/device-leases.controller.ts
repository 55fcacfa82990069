import { deviceLeaseSchema } from '@matinee/contracts';
import {
  doneSchema,
  nextCursor,
  type PageQuery,
  pageQuerySchema,
  readPage,
  Route,
} from '@matinee/service-kit';
import { Controller, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import { DeviceLeases, present } from './device-leases.ts';

const listSchema = z.object({ leases: z.array(deviceLeaseSchema), nextCursor });

@Controller()
export class DeviceLeasesController {
  constructor(
    private readonly leases: DeviceLeases,
    private readonly database: Database,
  ) {}

  @Route('GET', '/ui-device-leases', {
    name: 'listDeviceLeases',
    summary: 'Lists the devices that are held',
    permission: 'read',
    reply: listSchema,
    tool: { name: 'ui_device_leases_list', set: 'android' },
  })
  async list(
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<z.infer<typeof listSchema>> {
    const page = await readPage(query, ['id', 'desc'], (rest) =>
      this.database.deviceLease.findMany(rest),
    );
    return { leases: page.rows.map(present), nextCursor: page.nextCursor };
  }

  @Route('DELETE', '/ui-device-leases/:id', {
    name: 'releaseDevice',
    summary: 'Gives a held device back to the grid',
    permission: 'write',
    reply: doneSchema,
    tool: { name: 'ui_device_lease_release', set: 'android' },
  })
  async release(@Param('id') id: string): Promise<void> {
    await this.leases.release(id);
  }
}
