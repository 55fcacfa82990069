import { Route } from '@matinee/service-kit';
import { stepSchema } from '@matinee/steps';
import { Body, Controller, Param } from '@nestjs/common';
import { z } from 'zod';
import { Commands } from '../commands/commands.ts';
import { Recordings } from '../store/recordings.ts';
import { type LiveSession, liveSessionSchema, present } from '../store/session-view.ts';
import { saveReplySchema, saveRequestSchema, RecordingSaver } from './recording-saver.ts';
import { deleteStep, insertStep, moveStep, type Recording, replaceStep } from './recording.ts';

const index = z.int().min(0);
const insertSchema = z.strictObject({
  step: stepSchema,
  index: index.optional().describe('By default, the end.'),
});
const replaceSchema = z.strictObject({ step: stepSchema });
const moveSchema = z.strictObject({ index });

const editing = { permission: 'write', reply: liveSessionSchema } as const;

@Controller()
export class RecordingController {
  constructor(
    private readonly recordings: Recordings,
    private readonly saver: RecordingSaver,
    private readonly commands: Commands,
  ) {}

  @Route('POST', '/live-sessions/:id/steps', {
    ...editing,
    name: 'insertRecordedStep',
    summary: 'Adds a step to the recording without doing it',
    tool: { name: 'ui_session_step_insert' },
  })
  insert(
    @Param('id') id: string,
    @Body({ schema: insertSchema }) body: z.infer<typeof insertSchema>,
  ): Promise<LiveSession> {
    return this.edit(id, (recording) => insertStep(recording, body.step, body.index));
  }

  @Route('PUT', '/live-sessions/:id/steps/:key', {
    ...editing,
    name: 'replaceRecordedStep',
    summary: 'Changes a recorded step',
    tool: { name: 'ui_session_step_replace' },
  })
  replace(
    @Param('id') id: string,
    @Param('key') key: string,
    @Body({ schema: replaceSchema }) { step }: z.infer<typeof replaceSchema>,
  ): Promise<LiveSession> {
    return this.edit(id, (recording) => replaceStep(recording, key, step));
  }

  @Route('POST', '/live-sessions/:id/steps/:key/move', {
    ...editing,
    name: 'moveRecordedStep',
    summary: 'Moves a recorded step',
    tool: { name: 'ui_session_step_move' },
  })
  move(
    @Param('id') id: string,
    @Param('key') key: string,
    @Body({ schema: moveSchema }) body: z.infer<typeof moveSchema>,
  ): Promise<LiveSession> {
    return this.edit(id, (recording) => moveStep(recording, key, body.index));
  }

  @Route('DELETE', '/live-sessions/:id/steps/:key', {
    ...editing,
    name: 'deleteRecordedStep',
    summary: 'Deletes a recorded step',
    tool: { name: 'ui_session_step_delete', isCore: true },
  })
  delete(@Param('id') id: string, @Param('key') key: string): Promise<LiveSession> {
    return this.edit(id, (recording) => deleteStep(recording, key));
  }

  @Route('DELETE', '/live-sessions/:id/steps', {
    ...editing,
    name: 'discardRecording',
    summary: 'Discards the recording',
    tool: { name: 'ui_session_discard' },
  })
  discard(@Param('id') id: string): Promise<LiveSession> {
    return this.edit(id, (recording) => Object.assign(recording, { steps: [], source: undefined }));
  }

  @Route('POST', '/live-sessions/:id/save', {
    name: 'saveRecording',
    summary: 'Saves the recording as a test',
    permission: 'write',
    reply: saveReplySchema,
    tool: { name: 'ui_session_save', isCore: true },
  })
  save(
    @Param('id') id: string,
    @Body({ schema: saveRequestSchema }) request: z.infer<typeof saveRequestSchema>,
  ): Promise<z.infer<typeof saveReplySchema>> {
    return this.saver.save(id, request);
  }

  private async edit(id: string, edit: (recording: Recording) => void): Promise<LiveSession> {
    // Otherwise more typing in a field would amend the step that is about to be edited.
    await this.commands.flush(id);
    return present(await this.recordings.change(id, edit));
  }
}
