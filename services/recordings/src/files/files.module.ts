import { Module } from '@nestjs/common';
import { ApksController } from './apks.controller.ts';
import { FilesController } from './files.controller.ts';
import { Files } from './files.ts';

@Module({ controllers: [FilesController, ApksController], providers: [Files], exports: [Files] })
export class FilesModule {}
