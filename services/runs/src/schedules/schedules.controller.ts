import { Route } from '@matinee/service-kit';
import { Controller, Query } from '@nestjs/common';
import { z } from 'zod';
import { checkTimes, nextTimes, timesFields } from '../plans/schedule.ts';

const querySchema = z.object(timesFields).superRefine(checkTimes);
const replySchema = z.object({ times: z.array(z.date()) });

@Controller()
export class SchedulesController {
  @Route('GET', '/schedules/next-times', {
    name: 'listNextTimes',
    summary: 'Gives the next five times of a schedule',
    permission: 'read',
    reply: replySchema,
  })
  next(
    @Query({ schema: querySchema }) times: z.infer<typeof querySchema>,
  ): z.infer<typeof replySchema> {
    return { times: nextTimes(times, 5) };
  }
}
