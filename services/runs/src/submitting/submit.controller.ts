import { inTurns, Route } from '@matinee/service-kit';
import { Body, Controller, Param } from '@nestjs/common';
import {
  type BatchRequest,
  batchRequestSchema,
  type RunSettings,
  runSettingsSchema,
  type Submitted,
  submittedSchema,
} from '../documents/run-settings.ts';
import { Idempotent } from './idempotency.ts';
import { Submitter } from './submitter.ts';

const submitting = { permission: 'write', reply: submittedSchema } as const;

@Controller()
export class SubmitController {
  constructor(private readonly submitter: Submitter) {}

  @Idempotent()
  @Route('POST', '/ui-tests/:id/run', {
    ...submitting,
    name: 'runTest',
    summary: 'Runs a saved test',
    tool: { name: 'ui_test_run', isCore: true, hint: 'Read the verdict with ui_run_get.' },
  })
  runOne(
    @Param('id') testId: string,
    @Body({ schema: runSettingsSchema }) settings: RunSettings,
  ): Promise<Submitted> {
    return this.submitter.submit([{ testId, version: settings.version }], settings);
  }

  @Idempotent()
  @Route('POST', '/ui-tests/run', {
    ...submitting,
    name: 'runTests',
    summary: 'Runs several tests, saved or not, as one batch',
    maxMegabytes: 50,
    maxValues: 5_000_000,
    tool: { name: 'ui_tests_run' },
  })
  async runMany(
    @Body({ schema: batchRequestSchema }) {
      uiTestIds = [],
      scripts = [],
      ...settings
    }: BatchRequest,
  ): Promise<Submitted> {
    const sent = [];
    for await (const { test, subflows = {}, fingerprints, ...origin } of inTurns(scripts))
      sent.push({ ...origin, scriptJson: JSON.stringify({ test, subflows, fingerprints }) });
    return this.submitter.submit([...uiTestIds.map((testId) => ({ testId })), ...sent], settings);
  }
}
