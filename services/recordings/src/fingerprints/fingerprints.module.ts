import { Module } from '@nestjs/common';
import { Fingerprints } from './fingerprints.ts';

@Module({ providers: [Fingerprints], exports: [Fingerprints] })
export class FingerprintsModule {}
