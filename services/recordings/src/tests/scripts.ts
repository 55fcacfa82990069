import { invalid } from '@matinee/service-kit';
import { filesUsedBy, gatherScript, type Script, type Source } from '@matinee/steps';
import { decodeText, parseRows } from '@matinee/steps/text';
import { Injectable } from '@nestjs/common';
import { Files } from '../files/files.ts';
import { Tests } from './tests.ts';

export interface GatheredScript {
  script: Script;
  rows: Record<string, string>[];
  versions: Record<string, number>;
}

/** Gathers what a test refers to: its sub-flows, its data rows and its files. */
@Injectable()
export class Scripts {
  constructor(
    private readonly tests: Tests,
    private readonly files: Files,
  ) {}

  /** `sent` holds sub-flows that came with the test. Any other is a saved test's id. */
  async gather(root: Source, sent: Script['subflows'] = {}): Promise<GatheredScript> {
    const versions: Record<string, number> = {};
    const script = await gatherScript(root, async (id) => {
      const test = Object.hasOwn(sent, id) ? sent[id] : undefined;
      if (test) return { id, test };
      const saved = await this.tests.find(id);
      if (!saved) throw invalid(`The sub-flow "${id}" is not the id of a saved test`);
      versions[id] = saved.version;
      return { id, test: saved.test };
    });
    await this.files.check(filesUsedBy(script));
    const { rows = [] } = script.test;
    return {
      script,
      versions,
      rows:
        typeof rows === 'string' ? parseRows(decodeText((await this.files.read(rows)).data)) : rows,
    };
  }
}
