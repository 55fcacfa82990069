import { type Empty, type StorageRoom, StorageService, type StorageUse } from '@matinee/contracts';
import { Blobs } from '../data/blobs.ts';
import type { RpcMethods } from './client.ts';
import { RpcController } from './server.ts';

@RpcController(StorageService)
export class StorageRpc implements RpcMethods<StorageService> {
  constructor(private readonly blobs: Blobs) {}

  async measureStorage(): Promise<StorageUse> {
    return { bytes: await this.blobs.measure() };
  }

  async allowStorage({ bytes }: StorageRoom): Promise<Empty> {
    await this.blobs.allow(bytes);
    return {};
  }
}
