import {
  deviceLeaseSchema,
  labelsSchema,
  signedInFields,
  snapshotSchema,
} from '@matinee/contracts';
import {
  checkSignedIn,
  GridClient,
  invalid,
  orUnavailable,
  RecordingsClient,
  Route,
  SessionsClient,
} from '@matinee/service-kit';
import { packageName, platformSchema, shortText, type Test } from '@matinee/steps';
import { Body, Controller } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import type { RunSettings } from '../documents/run-settings.ts';
import { Submitter } from '../submitting/submitter.ts';

const defaultHours = 30 * 24;

const common = {
  name: shortText,
  platform: platformSchema
    .refine((platform) => platform === 'android', 'must be "android"')
    .optional(),
  existingAppId: packageName.optional(),
  labels: labelsSchema.optional().describe('Labels that the device must have.'),
};
const holdSchema = z.strictObject({
  ...common,
  apk: shortText.optional().describe('In place of `existingAppId`: the id of an APK.'),
  ttlHours: z.int().min(0).max(8760).optional().describe('By default, or with 0, 30 days.'),
});
const heldSchema = z.object({ lease: deviceLeaseSchema, holdTaskId: z.string() });
const captureSchema = z.strictObject({ ...common, deviceLeaseId: signedInFields.deviceLeaseId });
const capturedSchema = z.object({ snapshot: snapshotSchema, captureTaskId: z.string() });

/** Holding a device and capturing an app's data are short runs, so that they queue and report as any other. */
@Controller()
export class DevicesController {
  constructor(
    private readonly submitter: Submitter,
    private readonly grid: GridClient,
    private readonly sessions: SessionsClient,
    private readonly recordings: RecordingsClient,
  ) {}

  @Route('POST', '/ui-device-leases', {
    name: 'holdDevice',
    summary: 'Keeps a device, so that its app stays signed in',
    permission: 'write',
    reply: heldSchema,
    tool: { name: 'ui_device_lease_hold', set: 'android' },
  })
  async hold(
    @Body({ schema: holdSchema }) request: z.infer<typeof holdSchema>,
  ): Promise<z.infer<typeof heldSchema>> {
    const { name, apk, labels = {}, ttlHours } = request;
    const app = apk === undefined ? request.existingAppId : await this.packageIn(apk);
    if (app === undefined) throw invalid('Give "existingAppId" or "apk"');
    const holdTaskId = newId();
    const held = await this.grid
      .reserveDevice({ name, app, labels, holdTaskId, ttlHours: ttlHours || defaultHours })
      .catch(orUnavailable('device lease capacity temporarily unavailable'));
    const lease = deviceLeaseSchema.parse(JSON.parse(held.leaseJson));
    try {
      await this.run(
        holdTaskId,
        { name: `Hold a device for ${name}`.slice(0, 500), app, apk },
        { labels: held.labels },
      );
    } catch (error) {
      await this.grid.releaseDevice({ id: lease.id }).catch(() => undefined);
      throw error;
    }
    return { lease, holdTaskId };
  }

  @Route('POST', '/ui-device-snapshots', {
    name: 'captureSnapshot',
    summary: "Saves a debuggable app's data, to start other devices signed in",
    permission: 'write',
    reply: capturedSchema,
    tool: { name: 'ui_device_snapshot_capture', set: 'android' },
  })
  async capture(
    @Body({ schema: captureSchema }) request: z.infer<typeof captureSchema>,
  ): Promise<z.infer<typeof capturedSchema>> {
    const { name, labels, deviceLeaseId } = request;
    const { grid, sessions } = this;
    const { app } = await checkSignedIn({ grid, sessions }, request, request.existingAppId);
    if (app === undefined) throw invalid('Give "existingAppId" or "deviceLeaseId"');
    const snapshot = snapshotSchema.parse(
      JSON.parse((await sessions.createSnapshot({ name, app })).json),
    );
    const captureTaskId = newId();
    const test = { name: `Capture ${name}`.slice(0, 500), app, keepAppData: true };
    await this.run(captureTaskId, test, { labels, deviceLeaseId, capturesSnapshot: snapshot.id });
    return { snapshot, captureTaskId };
  }

  private async run(id: string, fields: Omit<Test, 'steps'>, settings: RunSettings): Promise<void> {
    const test: Test = { ...fields, platform: 'android', steps: [{ type: 'launch' }] };
    const pinned = await this.submitter.pin({ scriptJson: JSON.stringify({ test, subflows: {} }) });
    const owner = { id, alongside: () => Promise.resolve() };
    await this.submitter.store([pinned], { ...settings, recordVideo: false }, owner);
  }

  private async packageIn(id: string): Promise<string> {
    const { name, app } = await this.recordings.readFile({ id, offset: 0 });
    if (app === undefined) throw invalid(`apk: ${name} is not an APK. Upload one to /ui-apks`);
    return app;
  }
}
