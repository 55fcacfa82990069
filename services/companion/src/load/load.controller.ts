import {
  conflict,
  doneSchema,
  invalid,
  nextCursor,
  type PageQuery,
  pageQuerySchema,
  Route,
} from '@matinee/service-kit';
import { shortText } from '@matinee/steps';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { Devices } from '../devices/devices.ts';
import { Jobs } from '../jobs/jobs.ts';
import { type Outcome, outcomeOf, outcomeSchema } from '../reports/outcomes.controller.ts';
import { live } from '../routes.ts';
import { type LoadTest, loadTestSchema, outlineOfLoad } from './load-test.ts';
import { LoadTests, type SavedLoadTest, savedLoadTestSchema } from './load-tests.ts';

const requestSchema = z.strictObject({
  test: loadTestSchema.optional(),
  loadTestId: shortText.optional().describe('A saved one, in place of `test`.'),
});
const listSchema = z.object({ loadTests: z.array(savedLoadTestSchema), nextCursor });

@Controller()
export class LoadController {
  constructor(
    private readonly loadTests: LoadTests,
    private readonly devices: Devices,
    private readonly jobs: Jobs,
  ) {}

  @Route('POST', `${live}/load`, {
    name: 'runLoadOnPhone',
    summary: 'Has a phone send one request over and over, as many users',
    permission: 'write',
    reply: outcomeSchema,
    tool: { name: 'companion_load_run', hint: 'Read its end with grid_run_results.' },
  })
  async start(
    @Param('id') id: string,
    @Body({ schema: requestSchema }) request: z.infer<typeof requestSchema>,
  ): Promise<Outcome> {
    const phone = await this.devices.able(id, 'load');
    if ((request.test === undefined) === (request.loadTestId === undefined))
      throw invalid('Give one of test and loadTestId');
    const asked = request.test ?? (await this.loadTests.get(request.loadTestId ?? ''));
    if (phone.maxUsers === 0)
      throw conflict('no_headroom', 'The phone is too hot, or its battery too low, for a load job');
    const test = { ...asked, users: Math.min(asked.users, phone.maxUsers) };
    const jobId = await this.jobs.add(phone, {
      queue: 'load',
      name: test.name,
      order: test,
      outline: { ...outlineOfLoad(test), askedUsers: asked.users },
      limitMs: test.seconds * 1000 + test.timeoutMs,
    });
    return outcomeOf(await this.jobs.ofDevice(id, jobId));
  }

  @Route('POST', '/companion/load-tests', {
    name: 'saveLoadTest',
    summary: 'Saves a load test for phones',
    permission: 'write',
    reply: savedLoadTestSchema,
    tool: { name: 'companion_load_test_save' },
  })
  save(@Body({ schema: loadTestSchema }) test: LoadTest): Promise<SavedLoadTest> {
    return this.loadTests.save(test);
  }

  @Route('GET', '/companion/load-tests', {
    name: 'listLoadTests',
    summary: 'Lists saved load tests, without their headers, queries and bodies',
    permission: 'read',
    reply: listSchema,
    tool: { name: 'companion_load_tests_list' },
  })
  list(@Query({ schema: pageQuerySchema }) query: PageQuery): Promise<z.infer<typeof listSchema>> {
    return this.loadTests.page(query);
  }

  @Route('DELETE', '/companion/load-tests/:id', {
    name: 'deleteLoadTest',
    summary: 'Deletes a load test',
    permission: 'write',
    reply: doneSchema,
    tool: { name: 'companion_load_test_delete' },
  })
  async delete(@Param('id') id: string): Promise<void> {
    await this.loadTests.delete(id);
  }
}
