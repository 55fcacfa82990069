import { acrossNamespaces, Bus, inNamespace, Lifecycle, Uptime } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import { Devices } from '../devices/devices.ts';
import type { Health, Hello } from '../devices/schemas.ts';
import type { Prisma } from '../generated/client.ts';
import { JobFinisher } from '../jobs/job-finisher.ts';
import { AudioBuffer } from '../remote/audio-buffer.ts';
import { subjects } from '../subjects.ts';

/** A phone's coming and going. */
@Injectable()
export class Presence implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly devices: Devices,
    private readonly finisher: JobFinisher,
    private readonly audio: AudioBuffer,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    const { presenceMs } = this.devices;
    const uptime = new Uptime(presenceMs / 2);
    this.lifecycle.every(presenceMs / 12, 'age phones out', () =>
      uptime.watch(this.ageOut(uptime)),
    );
  }

  async greet(id: string, { boot, status, ...about }: Hello): Promise<void> {
    if ((await this.devices.get(id)).boot !== boot)
      await this.finisher.breakAllOf(id, ['running'], 'The companion app was restarted');
    await this.database.device.updateMany({
      where: { id },
      data: {
        present: true,
        boot,
        about: JSON.stringify(about),
        health: JSON.stringify(status),
        seenAt: new Date(),
      },
    });
  }

  async note(id: string, health: Health): Promise<void> {
    await this.database.device.updateMany({
      where: { id },
      data: { health: JSON.stringify(health) },
    });
  }

  async leave(id: string, reason: string, onlyIf: Prisma.DeviceWhereInput = {}): Promise<void> {
    const { count } = await this.database.device.updateMany({
      where: { ...onlyIf, id },
      data: { present: false, bridgeId: null, bridgeUntil: null },
    });
    if (count > 0) await this.retire(id, reason);
  }

  async revoke(id: string): Promise<void> {
    await this.database.device.deleteMany({ where: { id } });
    await this.retire(id, 'The phone was unpaired');
  }

  private async ageOut(uptime: Uptime): Promise<void> {
    const { presenceMs } = this.devices;
    const silent = { present: true, seenAt: { lt: new Date(Date.now() - presenceMs) } };
    const gone = await acrossNamespaces(() => this.database.device.findMany({ where: silent }));
    // After an outage of our own, every phone gets a whole period to come back in.
    if (uptime.measure() < presenceMs) return;
    for (const { id, namespace } of gone)
      await inNamespace(namespace, () => this.leave(id, 'The phone stopped answering', silent));
    await this.finisher.breakOverdue();
  }

  private async retire(id: string, reason: string): Promise<void> {
    this.bus.publish(subjects.wake, id);
    this.bus.publish(subjects.deviceChanged(id));
    await this.audio.close(id);
    await this.finisher.breakAllOf(id, ['queued', 'running'], reason);
  }
}
