import { currentIdentity, doneSchema, nextCursor, readPage, Route } from '@matinee/service-kit';
import { jsonCodec, shortText } from '@matinee/steps';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import { type ByDevice, byDeviceSchema, live } from '../routes.ts';

const keptForEachPhone = 100;

const details = {
  appVersion: shortText,
  thread: z.string().max(500),
  message: z.string().max(2000),
  stack: z.string().max(100_000),
};
const uploadSchema = z.strictObject({ id: shortText, at: z.int().min(0).max(1e14), ...details });
type Upload = z.infer<typeof uploadSchema>;
const crashCodec = jsonCodec('crash report', uploadSchema);

const crashSchema = z
  .object({
    id: z.string(),
    deviceId: z.string(),
    deviceName: z.string(),
    at: z.date().describe("By the phone's clock."),
    ...details,
  })
  .meta({ id: 'PhoneCrash' });
const listSchema = z.object({ crashes: z.array(crashSchema), nextCursor });

@Controller()
export class CrashesController {
  constructor(private readonly database: Database) {}

  @Route('POST', `${live}/crashes`, {
    name: 'phoneReportCrash',
    summary: 'A phone uploads the exception that ended its app',
    permission: 'device',
    reply: doneSchema,
  })
  async upload(
    @Param('id') deviceId: string,
    @Body({ schema: uploadSchema }) crash: Upload,
  ): Promise<void> {
    const report = JSON.stringify(crash);
    await this.database.crash.createMany({
      data: { deviceId, deviceName: currentIdentity().name, key: crash.id, report },
      skipDuplicates: true,
    });
    const oldest = await this.database.crash.findFirst({
      where: { deviceId },
      orderBy: { id: 'desc' },
      skip: keptForEachPhone,
    });
    if (oldest)
      await this.database.crash.deleteMany({ where: { deviceId, id: { lte: oldest.id } } });
  }

  @Route('GET', '/companion/crashes', {
    name: 'listPhoneCrashes',
    summary: 'Lists why the companion app died on phones, latest first',
    permission: 'read',
    reply: listSchema,
    tool: { name: 'companion_crashes_list' },
  })
  async list(
    @Query({ schema: byDeviceSchema }) query: ByDevice,
  ): Promise<z.infer<typeof listSchema>> {
    const page = await readPage(query, ['id', 'desc'], ({ where, ...rest }) =>
      this.database.crash.findMany({ where: { ...where, deviceId: query.deviceId }, ...rest }),
    );
    const crashes = page.rows.map(({ id, deviceId, deviceName, report }) => {
      const crash = crashCodec.decode(report);
      return { ...crash, id, deviceId, deviceName, at: new Date(crash.at) };
    });
    return { crashes, nextCursor: page.nextCursor };
  }
}
