import { Module } from '@nestjs/common';
import { TestsModule } from '../tests/tests.module.ts';
import { Changes } from './changes.ts';
import { Contents } from './contents.ts';
import { Packages } from './packages.ts';
import { TransferController } from './transfer.controller.ts';

@Module({
  imports: [TestsModule],
  controllers: [TransferController],
  providers: [Contents, Changes, Packages],
})
export class TransferModule {}
