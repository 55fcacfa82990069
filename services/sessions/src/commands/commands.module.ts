import { Module } from '@nestjs/common';
import { SignInsModule } from '../sign-ins/sign-ins.module.ts';
import { ChecksController } from './checks.controller.ts';
import { commandRoutes } from './command-routes.ts';
import { CommandsController } from './commands.controller.ts';
import { Commands } from './commands.ts';
import { PageToolsController } from './page-tools.controller.ts';
import { ReplayController } from './replay.controller.ts';

@Module({
  imports: [SignInsModule],
  controllers: [
    CommandsController,
    ChecksController,
    PageToolsController,
    ReplayController,
    ...commandRoutes,
  ],
  providers: [Commands],
  exports: [Commands],
})
export class CommandsModule {}
