import { Anchor, Group } from '@mantine/core';
import { artifactNames, type CheckReports } from '@matinee/results';
import type { ReactElement } from 'react';
import type { Run } from '../runs/queries.ts';
import { TextLink } from '../shared/controls.tsx';
import { AuditCard } from './audit-card.tsx';
import { DesignCard } from './design-card.tsx';
import { ExerciseCard } from './exercise-card.tsx';
import { PerfCard } from './perf-card.tsx';

function PerfLinks({ run: { artifacts, uiTestId: testId } }: { run: Run }): ReactElement {
  const file = artifacts.find(({ name }) => name === artifactNames.performance);
  return (
    <Group gap="md" mt={4} fz={13}>
      {file && (
        <Anchor href={file.url} download={file.name} inherit>
          {file.name}
        </Anchor>
      )}
      {testId && (
        <TextLink
          to="/ui/tests/$testId"
          params={{ testId }}
          search={{ tab: 'performance' }}
          inherit
        >
          The trend of this test
        </TextLink>
      )}
    </Group>
  );
}

/** The card of a page check, if these are the reports of one. */
export function CheckCards({ reports, run }: { reports: CheckReports; run?: Run }): ReactElement {
  const { audit, exercise, perfMetrics, visualAssess } = reports;
  const picture = run?.artifacts.find(({ name }) => name === visualAssess?.image)?.url;
  return (
    <>
      {audit && <AuditCard report={audit} />}
      {exercise && <ExerciseCard report={exercise} />}
      {visualAssess && <DesignCard report={visualAssess} picture={picture} />}
      {perfMetrics && <PerfCard metrics={perfMetrics}>{run && <PerfLinks run={run} />}</PerfCard>}
    </>
  );
}
