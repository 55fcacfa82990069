import { Module } from '@nestjs/common';
import { LoopModule } from '../loop/loop.module.ts';
import { ModelsModule } from '../models/models.module.ts';
import { AdviceController } from './advice.controller.ts';
import { Advice } from './advice.ts';

@Module({
  imports: [ModelsModule, LoopModule],
  controllers: [AdviceController],
  providers: [Advice],
})
export class AdviceModule {}
