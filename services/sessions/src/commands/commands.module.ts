import { Module } from '@nestjs/common';
import { SignInsModule } from '../sign-ins/sign-ins.module.ts';
import { StoreModule } from '../store/store.module.ts';
import { ChecksController } from './checks.controller.ts';
import { commandRoutes } from './command-routes.ts';
import { CommandsController } from './commands.controller.ts';
import { Commands } from './commands.ts';
import { PageToolsController } from './page-tools.controller.ts';
import { Replays } from './replays.ts';

@Module({
  imports: [StoreModule, SignInsModule],
  controllers: [CommandsController, ChecksController, PageToolsController, ...commandRoutes],
  providers: [Commands, Replays],
  exports: [Commands],
})
export class CommandsModule {}
