import { Module } from '@nestjs/common';
import { StorageModule } from '../storage/storage.module.ts';
import { TasksController } from './tasks.controller.ts';
import { Tasks } from './tasks.ts';

@Module({
  imports: [StorageModule],
  controllers: [TasksController],
  providers: [Tasks],
  exports: [Tasks],
})
export class ReadingModule {}
