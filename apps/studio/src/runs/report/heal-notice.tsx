import { Button, Group } from '@mantine/core';
import { describePlace, healsIn } from '@matinee/results';
import { Bandage } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCan } from '../../shared/api.ts';
import { SmallButton } from '../../shared/controls.tsx';
import type { Run } from '../queries.ts';
import { useAccept, useOffers } from './heal-offers.ts';
import { Notice } from './notice.tsx';
import { placeId } from './step-places.ts';

/** Says at the top of a report that its verdict rests on heals. */
export function HealNotice({
  run,
  onSelect,
}: {
  run: Run;
  onSelect: (id: string) => void;
}): ReactElement | undefined {
  const { write } = useCan();
  const offered = useOffers(run).filter(({ state }) => state === 'offered');
  const accept = useAccept(run);
  const places = [...new Map(healsIn(run).map(({ place }) => [placeId(place), place]))];
  if (places.length === 0) return undefined;
  return (
    <Notice icon={Bandage} color="orange" role="status" aria-label="Heals">
      <Group gap="xs">
        {places.length === 1 ? 'A missing target was healed:' : 'Missing targets were healed:'}
        {places.slice(0, 10).map(([id, place]) => (
          <SmallButton key={id} size="compact-xs" onClick={() => onSelect(id)}>
            {describePlace(place)}
          </SmallButton>
        ))}
        {write && offered.length > 0 && (
          <Button
            size="compact-xs"
            ml="auto"
            loading={accept.isPending}
            onClick={() => accept.mutate({})}
          >
            Accept all into the test
          </Button>
        )}
      </Group>
    </Notice>
  );
}
