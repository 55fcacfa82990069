import { Bus, conflict, notFound, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Device } from '../generated/client.ts';
import { subjects } from '../subjects.ts';
import { maxUsersOf } from './load-limit.ts';
import { type Capability, type Phone, aboutCodec, healthCodec } from './schemas.ts';

const isAhead = (time: Date | null): boolean => time !== null && time > new Date();

@Injectable()
export class Devices {
  /** How long a silent phone counts as being there. */
  readonly presenceMs: number;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    settings: Settings,
  ) {
    this.presenceMs = settings.get('MATINEE_COMPANION_PRESENCE_SECONDS') * 1000;
  }

  describe(device: Device): Phone {
    const { id, name, pairedBy, pairedAt, seenAt } = device;
    const about = aboutCodec.decode(device.about);
    const status = device.health === null ? undefined : healthCodec.decode(device.health);
    const online = device.present && Date.now() - seenAt.getTime() < this.presenceMs;
    const can = (capability: Capability): boolean =>
      online && (capability !== 'browser-cdp' || isAhead(device.bridgeUntil));
    return {
      id,
      name,
      online,
      ...about,
      capabilities: (about.capabilities ?? []).filter(can),
      status,
      maxUsers: status ? maxUsersOf(status) : 0,
      attachedBy: (isAhead(device.attachedUntil) && device.attachedBy) || undefined,
      listening: isAhead(device.listeningUntil),
      pairedBy,
      pairedAt,
      seenAt,
    };
  }

  async get(id: string): Promise<Device> {
    const device = await this.database.device.findFirst({ where: { id } });
    if (!device) throw notFound(`phone "${id}"`);
    return device;
  }

  /** A phone that is there, and can do this. */
  async able(id: string, capability: Capability): Promise<Phone> {
    const phone = this.describe(await this.get(id));
    if (!phone.online) throw conflict('phone_offline', 'The phone is not connected');
    if (capability === 'mirror' && phone.private)
      throw conflict('phone_cannot', "The phone is in private mode: it can't be watched");
    if (!phone.capabilities.includes(capability))
      throw conflict(
        'phone_cannot',
        `The phone doesn't offer "${capability}". Turn it on in the companion app.`,
      );
    return phone;
  }

  /** Checks now and then, and whenever the phone changes. Gives the function that stops it. */
  watch(id: string, everyMs: number, check: () => void): () => void {
    const unsubscribe = this.bus.subscribe(subjects.deviceChanged(id), check);
    const timer = setInterval(check, everyMs);
    return () => {
      unsubscribe();
      clearInterval(timer);
    };
  }
}
