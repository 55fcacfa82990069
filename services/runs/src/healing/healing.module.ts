import { Module } from '@nestjs/common';
import { HealsController } from './heals.controller.ts';
import { Heals } from './heals.ts';
import { TakenFingerprints } from './taken-fingerprints.ts';

@Module({
  controllers: [HealsController],
  providers: [Heals, TakenFingerprints],
  exports: [TakenFingerprints],
})
export class HealingModule {}
