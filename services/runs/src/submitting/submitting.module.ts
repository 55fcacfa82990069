import { Module } from '@nestjs/common';
import { QuarantineModule } from '../quarantine/quarantine.module.ts';
import { TriesModule } from '../tries/tries.module.ts';
import { SubmitController } from './submit.controller.ts';
import { Submitter } from './submitter.ts';

@Module({
  imports: [TriesModule, QuarantineModule],
  controllers: [SubmitController],
  providers: [Submitter],
  exports: [Submitter],
})
export class SubmittingModule {}
