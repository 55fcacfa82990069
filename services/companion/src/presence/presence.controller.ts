import { doneSchema, Route } from '@matinee/service-kit';
import { Body, Controller, Param } from '@nestjs/common';
import { z } from 'zod';
import { Devices } from '../devices/devices.ts';
import { maxUsersOf } from '../devices/load-limit.ts';
import { type Health, healthSchema, type Hello, helloSchema } from '../devices/schemas.ts';
import { live } from '../routes.ts';
import { Presence } from './presence.ts';

const paceSchema = z.object({ statusSeconds: z.int(), maxUsers: z.int() });
type Pace = z.infer<typeof paceSchema>;
const goodbyeSchema = z.strictObject({ unpair: z.boolean().optional() });

@Controller()
export class PresenceController {
  constructor(
    private readonly presence: Presence,
    private readonly devices: Devices,
  ) {}

  @Route('POST', `${live}/hello`, {
    name: 'phoneHello',
    summary: 'A phone says that it is there, and what it can do',
    permission: 'device',
    reply: paceSchema,
  })
  async hello(@Param('id') id: string, @Body({ schema: helloSchema }) hello: Hello): Promise<Pace> {
    await this.presence.greet(id, hello);
    return this.paceFor(hello.status);
  }

  @Route('POST', `${live}/status`, {
    name: 'phoneStatus',
    summary: 'A phone reports its battery and heat',
    permission: 'device',
    reply: paceSchema,
  })
  async status(
    @Param('id') id: string,
    @Body({ schema: healthSchema }) health: Health,
  ): Promise<Pace> {
    await this.presence.note(id, health);
    return this.paceFor(health);
  }

  @Route('POST', `${live}/goodbye`, {
    name: 'phoneGoodbye',
    summary: 'A phone leaves',
    permission: 'device',
    reply: doneSchema,
  })
  async goodbye(
    @Param('id') id: string,
    @Body({ schema: goodbyeSchema }) { unpair }: z.infer<typeof goodbyeSchema>,
  ): Promise<void> {
    await (unpair ? this.presence.revoke(id) : this.presence.leave(id, 'The phone disconnected'));
  }

  private paceFor(health: Health): Pace {
    const statusSeconds = Math.ceil((this.devices.presenceMs / 1000) * (25 / 60));
    return { statusSeconds, maxUsers: maxUsersOf(health) };
  }
}
