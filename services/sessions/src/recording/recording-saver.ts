import { invalid, RecordingsClient } from '@matinee/service-kit';
import { folderSchema, shortText, type Test, testFields } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Commands } from '../commands/commands.ts';
import { recordingOf, Recordings } from '../store/recordings.ts';
import { Sessions } from '../store/sessions.ts';

export const saveRequestSchema = z.strictObject({
  name: shortText.optional().describe('Required for a new test.'),
  folder: folderSchema.optional(),
  tags: testFields.tags,
  uiTestId: shortText
    .optional()
    .describe('Saves a new version of the test that the recording continues or was saved as.'),
  keepFollowing: z.boolean().optional().describe("`false` drops the continued test's later steps."),
});
export const saveReplySchema = z.object({
  uiTestId: z.string(),
  name: z.string(),
  version: z.int(),
  actions: z.int(),
});

@Injectable()
export class RecordingSaver {
  constructor(
    private readonly sessions: Sessions,
    private readonly commands: Commands,
    private readonly recordings: Recordings,
    private readonly tests: RecordingsClient,
  ) {}

  /** Works after the session has ended too. */
  async save(
    id: string,
    request: z.infer<typeof saveRequestSchema>,
  ): Promise<z.infer<typeof saveReplySchema>> {
    await this.commands.flush(id);
    const session = await this.sessions.get(id);
    const { steps, settings, source, fingerprints } = recordingOf(session);
    const { uiTestId: testId, name = settings.name, tags = settings.tags, folder } = request;
    if (testId !== undefined && testId !== source?.uiTestId)
      throw invalid("uiTestId: this recording doesn't continue that test");
    if (name === undefined) throw invalid('name: is required');
    if (steps.length === 0) throw invalid('Nothing has been recorded yet');

    const following = request.keepFollowing === false ? [] : (source?.following ?? []);
    const test: Test = { ...settings, name, tags, steps: [...steps, ...following] };
    const saved = await this.tests.saveTest({
      testId,
      testJson: JSON.stringify(test),
      fingerprintsJson: JSON.stringify(fingerprints ?? []),
      folder,
      latestVersion: source?.latestVersion,
    });
    await this.recordings.change(
      id,
      (recording) => {
        recording.settings = { ...recording.settings, name, tags };
        recording.source = { uiTestId: saved.id, latestVersion: saved.version, following };
      },
      session.revision,
    );
    return { uiTestId: saved.id, name, version: saved.version, actions: test.steps.length };
  }
}
