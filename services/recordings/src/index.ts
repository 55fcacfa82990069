import { RecordingsService, StorageService } from '@matinee/contracts';
import {
  behindGateway,
  Blobs,
  MetricsController,
  migratedPostgres,
  Sealer,
  Reclaimer,
  type Service,
  StorageRpc,
} from '@matinee/service-kit';
import { Database } from './database.ts';
import { EnvironmentsController } from './environments/environments.controller.ts';
import { Environments } from './environments/environments.ts';
import { ApksController } from './files/apks.controller.ts';
import { FilesController } from './files/files.controller.ts';
import { Files } from './files/files.ts';
import { FingerprintsController } from './fingerprints/fingerprints.controller.ts';
import { Fingerprints } from './fingerprints/fingerprints.ts';
import { RecordingsRpc } from './recordings.rpc.ts';
import { SecretsController } from './secrets/secrets.controller.ts';
import { Secrets } from './secrets/secrets.ts';
import { ExportController } from './tests/export.controller.ts';
import { ImportController } from './tests/import.controller.ts';
import { Scripts } from './tests/scripts.ts';
import { TestIndex } from './tests/test-index.ts';
import { TestsController } from './tests/tests.controller.ts';
import { Tests } from './tests/tests.ts';
import { Changes } from './transfer/changes.ts';
import { Contents } from './transfer/contents.ts';
import { Packages } from './transfer/packages.ts';
import { TransferController } from './transfer/transfer.controller.ts';

export const recordingsService: Service = {
  name: 'recordings',
  module: import.meta.url,
  rpc: [RecordingsService, StorageService],
  controllers: [
    MetricsController,
    StorageRpc,
    TestsController,
    FingerprintsController,
    ExportController,
    ImportController,
    TransferController,
    FilesController,
    ApksController,
    EnvironmentsController,
    SecretsController,
    RecordingsRpc,
  ],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    Database,
    Blobs,
    Reclaimer,
    Sealer,
    Tests,
    TestIndex,
    Scripts,
    Fingerprints,
    Files,
    Environments,
    Secrets,
    Contents,
    Changes,
    Packages,
  ],
};
