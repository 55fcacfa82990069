import { Module } from '@nestjs/common';
import { Models } from './models.ts';
import { ProfilesController } from './profiles.controller.ts';
import { Profiles } from './profiles.ts';
import { ModelTransport } from './transport.ts';
import { Vision } from './vision.ts';

@Module({
  controllers: [ProfilesController],
  providers: [Profiles, ModelTransport, Models, Vision],
  exports: [Profiles, Models, Vision],
})
export class ModelsModule {}
