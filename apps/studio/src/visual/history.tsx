import { Drawer, Group, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { $api, useCan } from '../shared/api.ts';
import { LoadMore, SmallButton } from '../shared/controls.tsx';
import { useOpenerRefocus } from '../shared/focus.ts';
import type { DialogProps } from '../shared/forms.ts';
import { paged } from '../shared/lists.ts';
import { Failure, Loading } from '../shared/page.tsx';
import { Caption } from '../shared/text.tsx';
import { TimeAgo } from '../shared/units.tsx';
import { type Decision, useUndo } from './queries.ts';

export const verbs: Record<Decision['action'], string> = {
  approve: 'accepted',
  reject: 'rejected',
  promote: 'promoted',
  upload: 'uploaded',
};

/** Who decided what, newest first. */
export function History({ onClose }: DialogProps): ReactElement {
  useOpenerRefocus();
  const { write } = useCan();
  const undo = useUndo();
  const list = $api.useInfiniteQuery(
    'get',
    '/api/v1/ui-visual/decisions',
    { params: { query: { limit: 50 } } },
    paged,
  );
  const { data, error, isPending } = list;
  const decisions = data?.pages.flatMap((page) => page.decisions);
  return (
    <Drawer
      opened
      position="right"
      title="Decisions"
      closeButtonProps={{ 'aria-label': 'Close' }}
      onClose={onClose}
    >
      {isPending && <Loading />}
      {error && <Failure error={error} />}
      {decisions?.length === 0 && <Text size="sm">Nothing has been decided yet.</Text>}
      <Stack component="ul" gap="sm" p={0} m={0}>
        {decisions?.map(({ id, action, summary, decidedBy, decidedAt, undoneBy }) => (
          <Group key={id} component="li" wrap="nowrap" justify="space-between">
            <div style={{ overflowWrap: 'anywhere' }}>
              <Text size="sm" td={undoneBy ? 'line-through' : undefined}>
                <b>{decidedBy}</b> {verbs[action]} {summary}
              </Text>
              <Caption>
                <TimeAgo time={decidedAt} />
                {undoneBy && ` · Undone by ${undoneBy}`}
              </Caption>
            </div>
            {write && !undoneBy && (
              <SmallButton
                size="compact-xs"
                flex="none"
                disabled={undo.isPending}
                onClick={() => undo.mutate(id)}
              >
                Undo
              </SmallButton>
            )}
          </Group>
        ))}
      </Stack>
      <LoadMore list={list} mt="md">
        Show older ones
      </LoadMore>
    </Drawer>
  );
}
