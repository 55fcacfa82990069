import { Authenticator } from '@matinee/service-kit';
import { Module } from '@nestjs/common';
import { PairingModule } from '../pairing/pairing.module.ts';
import { RemoteModule } from '../remote/remote.module.ts';
import { DeviceAuthenticator } from './device-authenticator.ts';
import { DevicesController } from './devices.controller.ts';
import { PresenceController } from './presence.controller.ts';
import { Presence } from './presence.ts';

@Module({
  imports: [PairingModule, RemoteModule],
  controllers: [DevicesController, PresenceController],
  providers: [Presence, { provide: Authenticator, useClass: DeviceAuthenticator }],
  exports: [Authenticator],
})
export class PresenceModule {}
