import { type DeviceSnapshot, snapshotSchema } from '@matinee/contracts';
import {
  acrossNamespaces,
  currentIdentity,
  invalid,
  Lifecycle,
  Sealer,
  Settings,
  sweepMsOf,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Snapshot } from '../generated/client.ts';

export const present = ({ size, ...row }: Omit<Snapshot, 'sealed'>): DeviceSnapshot =>
  snapshotSchema.parse({ ...row, hasBlob: size !== null, size: size ?? undefined });

const unusable = (id: string): Error =>
  invalid(`device snapshot "${id}" is not usable: it is unknown, or has no data yet`);

/** The saved data of Android apps. It is always encrypted, and only a job is ever given it. */
@Injectable()
export class Snapshots implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
    private readonly lifecycle: Lifecycle,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    const retention = this.settings.get('MATINEE_DEVICE_SNAPSHOT_RETENTION');
    if (retention === undefined) return;
    this.lifecycle.every(sweepMsOf(this.settings), 'delete old snapshots', () => {
      const createdAt = { lt: new Date(Date.now() - Number.parseInt(retention, 10) * 3_600_000) };
      return acrossNamespaces(() => this.database.snapshot.deleteMany({ where: { createdAt } }));
    });
  }

  async create(name: string, app: string): Promise<DeviceSnapshot> {
    const data = { name, app, createdBy: currentIdentity().name };
    return present(await this.database.snapshot.create({ data }));
  }

  async fill(id: string, archive: Buffer): Promise<void> {
    const sealed = this.sealer.seal(archive.toString('base64'), `device snapshot ${id}`);
    const { count } = await this.database.snapshot.updateMany({
      where: { id },
      data: { sealed, size: archive.length },
    });
    if (count === 0) throw invalid(`device snapshot "${id}" was deleted meanwhile`);
  }

  readonly checkSnapshot = async ({ id }: { id: string }): Promise<{ app: string }> => {
    const row = await this.database.snapshot.findFirst({
      where: { id, size: { not: null } },
      select: { app: true },
    });
    if (!row) throw unusable(id);
    return row;
  };

  async open(id: string): Promise<Buffer> {
    const row = await this.database.snapshot.findFirst({ where: { id } });
    if (!row?.sealed) throw unusable(id);
    return Buffer.from(this.sealer.open(row.sealed, `device snapshot ${id}`), 'base64');
  }
}
