import { Module } from '@nestjs/common';
import { JobFinisher } from './job-finisher.ts';
import { Jobs } from './jobs.ts';

@Module({ providers: [Jobs, JobFinisher], exports: [Jobs, JobFinisher] })
export class JobsModule {}
