import { Group } from '@mantine/core';
import { ChevronRight, ChevronsLeft } from 'lucide-react';
import type { ReactElement } from 'react';
import { SmallButton } from './controls.tsx';

/** Moves through a list that has the newest first. */
export function Pager({
  cursor,
  nextCursor,
  onPage,
}: {
  cursor?: string;
  nextCursor: string | null;
  onPage: (cursor?: string) => void;
}): ReactElement | undefined {
  if (cursor === undefined && nextCursor === null) return undefined;
  return (
    <Group justify="flex-end" gap="xs" mt="md">
      <SmallButton icon={ChevronsLeft} disabled={cursor === undefined} onClick={() => onPage()}>
        Newest
      </SmallButton>
      <SmallButton
        rightSection={<ChevronRight size={14} />}
        disabled={nextCursor === null}
        onClick={({ currentTarget }) => {
          onPage(nextCursor ?? undefined);
          currentTarget.parentElement?.parentElement?.scrollTo({ top: 0 });
        }}
      >
        Older
      </SmallButton>
    </Group>
  );
}
