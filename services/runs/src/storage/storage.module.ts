import { Module } from '@nestjs/common';
import { Expiry } from './expiry.ts';
import { Policies } from './policies.ts';
import { StorageQuota } from './storage-quota.ts';
import { StorageController } from './storage.controller.ts';

@Module({
  controllers: [StorageController],
  providers: [Policies, Expiry, StorageQuota],
  exports: [Policies],
})
export class StorageModule {}
