import { Checkbox, Group, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { dataOf, type Schemas } from '@matinee/api-client';
import { catalogue } from '@matinee/steps';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { type Session } from '../live/session.ts';
import { api, withId } from '../shared/api.ts';
import { SmallButton } from '../shared/controls.tsx';
import { Caption } from '../shared/text.tsx';
import { CheckCards } from './check-cards.tsx';
import classes from './checks.module.css';

const paths = {
  audit: '/api/v1/live-sessions/{id}/audit',
  exercise: '/api/v1/live-sessions/{id}/exercise',
  measurePerf: '/api/v1/live-sessions/{id}/measure-perf',
  visualAssess: '/api/v1/live-sessions/{id}/visual-review',
} as const;
type Check = keyof typeof paths;

type Outcome = Partial<Schemas['LiveCheck']>;
type PageCheck = UseMutationResult<Outcome, Error, { check: Check; record: boolean }>;

/** Held above the panel, so that a result outlasts a look at another tab. */
export function usePageCheck(sessionId: string): PageCheck {
  return useMutation({
    async mutationFn({ check, record }): Promise<Outcome> {
      const request = { ...withId(sessionId), body: { record } };
      if (check !== 'visualAssess') return dataOf(api.POST(paths[check], request));
      return { visualAssess: (await dataOf(api.POST(paths[check], request))).report };
    },
    meta: { failure: false },
  });
}

export function ChecksPanel({
  session,
  pageCheck,
}: {
  session: Session;
  pageCheck: PageCheck;
}): ReactElement {
  const { data, error, variables, isPending, mutate } = pageCheck;
  const [record, setRecord] = useInputState(variables?.record ?? session.record);
  const checks = (Object.keys(paths) as Check[]).filter((check) =>
    catalogue[check].platforms.includes(session.platform),
  );
  const remarks = [
    ...(data?.notes ?? []),
    ...(data?.status === 'failed' && variables?.record
      ? ['It failed, so it was not added as a step']
      : []),
  ];
  return (
    <div className={classes.panel}>
      <Group gap="xs">
        {checks.map((check) => (
          <SmallButton
            key={check}
            size="compact-xs"
            title={catalogue[check].summary}
            loading={isPending && variables.check === check}
            disabled={isPending || session.status !== 'open'}
            onClick={() => mutate({ check, record })}
          >
            {catalogue[check].title}
          </SmallButton>
        ))}
        <Checkbox size="xs" label="Add as a step" checked={record} onChange={setRecord} />
      </Group>
      {!variables && checks.includes('exercise') && (
        <Caption mt="xs">
          These look at the page as it is now. “Press and check” sends its forms with made-up
          values, and leaves alone whatever deletes, pays, sends or signs out.
        </Caption>
      )}
      {error && (
        <Text role="alert" size="xs" mt="xs" c="var(--mantine-color-red-text)">
          {error.message}
        </Text>
      )}
      <Caption role="status" mt={remarks.length > 0 ? 'xs' : 0}>
        {remarks.join('. ')}
      </Caption>
      {data && <CheckCards reports={data} />}
    </div>
  );
}
