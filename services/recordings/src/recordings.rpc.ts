import type * as messages from '@matinee/contracts';
import { RecordingsService } from '@matinee/contracts';
import { RpcController, type RpcMethods } from '@matinee/service-kit';
import { type Script, testSchema, validate } from '@matinee/steps';
import { Environments } from './environments/environments.ts';
import { Files } from './files/files.ts';
import { Secrets } from './secrets/secrets.ts';
import { type GatheredScript, Scripts } from './tests/scripts.ts';
import { Tests } from './tests/tests.ts';

function asMessage({ script, rows, versions }: GatheredScript): messages.ResolvedTest {
  return { scriptJson: JSON.stringify(script), rowsJson: JSON.stringify(rows), versions };
}

@RpcController(RecordingsService)
export class RecordingsRpc implements RpcMethods<RecordingsService> {
  constructor(
    private readonly tests: Tests,
    private readonly scripts: Scripts,
    private readonly environments: Environments,
    private readonly secrets: Secrets,
    private readonly files: Files,
  ) {}

  async resolveTest({
    testId = '',
    version,
    scriptJson,
  }: messages.ResolveTestRequest): Promise<messages.ResolvedTest> {
    if (scriptJson !== undefined) {
      const { test, subflows } = JSON.parse(scriptJson) as Script;
      return asMessage(await this.scripts.gather({ id: '', test }, subflows));
    }
    const saved = await this.tests.get(testId, version);
    const gathered = await this.scripts.gather({ id: testId, test: saved.test });
    gathered.versions[testId] = saved.version;
    return {
      ...asMessage(gathered),
      testJson: JSON.stringify(saved.test),
      latestVersion: saved.row.latestVersion,
    };
  }

  async saveTest({
    testId,
    testJson,
    folder,
    latestVersion,
  }: messages.SaveTestRequest): Promise<messages.SavedTest> {
    const test = validate(testSchema, JSON.parse(testJson));
    const { row, version } = await (testId === undefined
      ? this.tests.create(test, folder)
      : this.tests.update(testId, test, { folder, latestVersion }));
    return { id: row.id, version };
  }

  async getEnvironment({ name }: messages.EnvironmentName): Promise<messages.Environment> {
    return { overridesJson: await this.environments.overridesJson(name) };
  }

  async getSecrets({ names }: messages.SecretNames): Promise<messages.Secrets> {
    return { secrets: await this.secrets.reveal(names) };
  }

  keepSecret(request: messages.KeepSecretRequest): Promise<messages.KeptSecret> {
    return this.secrets.keep(request);
  }

  readFile({ id }: messages.FileId): Promise<messages.File> {
    return this.files.read(id);
  }

  saveFile(file: messages.File): Promise<messages.FileId> {
    return this.files.save(file);
  }
}
