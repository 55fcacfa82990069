import { Module } from '@nestjs/common';
import { ModelsModule } from '../models/models.module.ts';
import { AdviceController } from './advice.controller.ts';
import { Advice } from './advice.ts';

@Module({
  imports: [ModelsModule],
  controllers: [AdviceController],
  providers: [Advice],
})
export class AdviceModule {}
