import { Checkbox, Group } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { Test } from '@matinee/steps';
import { getRouteApi } from '@tanstack/react-router';
import { Images, Upload } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useCan } from '../shared/api.ts';
import { SmallButton } from '../shared/controls.tsx';
import { EmptyState, Failure, Loading, Page } from '../shared/page.tsx';
import { BaselineCard } from './baseline-card.tsx';
import { MockupDialog } from './mockup-dialog.tsx';
import { useBaselines } from './queries.ts';
import classes from './visual.module.css';

const route = getRouteApi('/ui/visual/tests/$testId');

/** Every baseline of one test. */
export function BaselineManager({ testId, test }: { testId: string; test?: Test }): ReactElement {
  const { write } = useCan();
  const { data, error, refetch } = useBaselines(testId);
  const [showsOld, setShowsOld] = useInputState(true);
  const [isUploading, setUploading] = useState(false);
  if (error) return <Failure error={error} retry={refetch} />;
  if (!data) return <Loading />;

  const current = data
    .filter(({ status }) => status === 'active' || status === 'pending')
    .toSorted((a, b) => a.title.localeCompare(b.title) || a.branch.localeCompare(b.branch));
  const old = data.filter(({ status }) => status === 'superseded' || status === 'rejected');
  const upload = write && (
    <SmallButton icon={Upload} onClick={() => setUploading(true)}>
      Upload mockup
    </SmallButton>
  );
  return (
    <section aria-label="Screenshot baselines" style={{ flex: 1, overflow: 'auto', padding: 20 }}>
      {data.length === 0 ? (
        <EmptyState
          icon={Images}
          title="No baselines yet"
          text="The first run with a visual checkpoint, or with visual regression on, records them. A design can be the baseline too."
        >
          {upload}
        </EmptyState>
      ) : (
        <>
          <Group justify="space-between" mb="sm">
            <Checkbox
              size="xs"
              label={`Superseded and rejected ones (${old.length})`}
              checked={showsOld}
              onChange={setShowsOld}
            />
            {upload}
          </Group>
          <div className={classes.cards}>
            {[...current, ...(showsOld ? old : [])].map((baseline) => (
              <BaselineCard key={baseline.id} baseline={baseline} />
            ))}
          </div>
        </>
      )}
      {isUploading && (
        <MockupDialog
          testId={testId}
          test={test}
          baselines={data}
          onClose={() => setUploading(false)}
        />
      )}
    </section>
  );
}

/** The same outside the editor, which a test that runs from a file doesn't have. */
export function ManagerPage(): ReactElement {
  const { testId } = route.useParams();
  const name = useBaselines(testId).data?.[0]?.testName;
  return (
    <Page fill title={name ? `Baselines of ${name}` : 'Baselines'}>
      <BaselineManager testId={testId} />
    </Page>
  );
}
