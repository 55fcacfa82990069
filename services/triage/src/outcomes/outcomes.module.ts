import { Module } from '@nestjs/common';
import { Diagnoses } from './diagnoses.ts';
import { OutcomeIndexer } from './outcome-indexer.ts';

@Module({ providers: [Diagnoses, OutcomeIndexer], exports: [Diagnoses, OutcomeIndexer] })
export class OutcomesModule {}
