import { Anchor, Code, Group, Popover, Stack, Text } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted } from '@matinee/basics';
import { Stethoscope } from 'lucide-react';
import type { ReactElement } from 'react';
import { $api } from '../../shared/api.ts';
import { TextLink } from '../../shared/controls.tsx';
import { Caption } from '../../shared/text.tsx';
import { TimeAgo } from '../../shared/units.tsx';
import { reportPath, type Run } from '../queries.ts';
import { Notice } from './notice.tsx';

function OtherCauses({ causes }: { causes: Schemas['Cause'][] }): ReactElement {
  return (
    <Popover width={520} shadow="md" position="bottom-start" trapFocus returnFocus>
      <Popover.Target>
        <Anchor component="button" size="xs" underline="always" c="inherit">
          {counted(causes.length, 'more lead')}
        </Anchor>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm" style={{ overflowWrap: 'anywhere' }}>
          {causes.map(({ headline, evidence }) => (
            <div key={headline}>
              <Text size="sm" fw={500}>
                {headline}
              </Text>
              {evidence.map((line) => (
                <Caption key={line}>{line}</Caption>
              ))}
            </div>
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

/** Leads the report of a run that failed, or that passed only on a retry. */
export function LikelyCause({ run }: { run: Run }): ReactElement | undefined {
  const isFailure = run.status === 'failed' || run.status === 'broken';
  const { data } = $api.useQuery(
    'get',
    '/api/v1/runner-tasks/{id}/diagnosis',
    { params: { path: { id: run.id }, query: { try: isFailure ? run.try : undefined } } },
    { enabled: isFailure || run.flaky },
  );
  if (!data || data.cause.kind === 'infrastructure') return undefined;
  const { cause, otherCauses, lastPass, otherTests, signature } = data;
  const link = { size: 'xs', underline: 'always', c: 'inherit' } as const;
  return (
    <Notice
      color={isFailure ? 'red' : 'orange'}
      icon={Stethoscope}
      role="region"
      aria-label="Likely cause"
    >
      <Text size="sm" fw={600} lineClamp={2}>
        {isFailure ? cause.headline : `An earlier try failed: ${cause.headline}`}
      </Text>
      <Text size="xs" lineClamp={2}>
        {cause.evidence.join(' · ')}
      </Text>
      <Group gap="2px 16px" fz="xs" mt={2}>
        {!lastPass && <span>There is no earlier pass to compare with</span>}
        {lastPass?.finishedAt && lastPass.id !== run.id && (
          <TextLink to={reportPath} params={{ runId: lastPass.id }} {...link}>
            Last passed <TimeAgo time={lastPass.finishedAt} />
          </TextLink>
        )}
        {lastPass?.commitRange && (
          <span>
            Commits{' '}
            <Code>{lastPass.commitRange.replaceAll(/\b([\da-f]{8})[\da-f]{32}\b/g, '$1')}</Code>
          </span>
        )}
        {otherTests > 0 && (
          <TextLink to="/ui/triage" search={{ tab: 'causes', signature }} {...link}>
            The same cause in {counted(otherTests, 'other test')}
          </TextLink>
        )}
        {otherCauses.length > 0 && <OtherCauses causes={otherCauses} />}
      </Group>
    </Notice>
  );
}
