import { Module } from '@nestjs/common';
import { HealsController } from './heals.controller.ts';
import { TakenFingerprints } from './taken-fingerprints.ts';

@Module({
  controllers: [HealsController],
  providers: [TakenFingerprints],
  exports: [TakenFingerprints],
})
export class HealingModule {}
