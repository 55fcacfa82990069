import { Module } from '@nestjs/common';
import { Recordings } from './recordings.ts';
import { Sessions } from './sessions.ts';

@Module({ providers: [Sessions, Recordings], exports: [Sessions, Recordings] })
export class StoreModule {}
