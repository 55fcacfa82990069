import { Badge, Tooltip } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { counted } from '@matinee/basics';
import { type Target, targetSchema } from '@matinee/steps';
import { keepPreviousData } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { $api, withId } from '../../shared/api.ts';

/** How many elements a target matches on the live page, kept up to date as either changes. */
export function MatchCount({
  sessionId,
  target,
}: {
  sessionId: string;
  target: Target;
}): ReactElement | undefined {
  const [settled] = useDebouncedValue(JSON.stringify(target), 200);
  const valid = targetSchema.safeParse(JSON.parse(settled)).data;
  const { data } = $api.useQuery(
    'post',
    '/api/v1/live-sessions/{id}/count',
    { ...withId(sessionId), body: { target: valid ?? '' } },
    { enabled: valid !== undefined, refetchInterval: 2000, placeholderData: keepPreviousData },
  );
  if (!data || valid === undefined) return undefined;
  const { count, hidden, error } = data;
  const words = `${counted(count, 'match', 'matches')}${hidden > 0 ? `, ${hidden} hidden` : ''}`;
  return (
    <Tooltip label={error} disabled={error === undefined} multiline maw={320}>
      <Badge role="status" color={count === 1 ? 'green' : count === 0 ? 'red' : 'orange'}>
        {error === undefined ? words : "Can't be looked for"}
      </Badge>
    </Tooltip>
  );
}
