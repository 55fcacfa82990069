import { Module } from '@nestjs/common';
import { AddressesController } from './addresses.controller.ts';
import { Addresses } from './addresses.ts';
import { PairingWindow } from './pairing-window.ts';
import { PairingController } from './pairing.controller.ts';

@Module({
  controllers: [AddressesController, PairingController],
  providers: [Addresses, PairingWindow],
  exports: [PairingWindow],
})
export class PairingModule {}
