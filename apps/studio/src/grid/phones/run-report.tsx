import { Badge, Group, Modal, Stack, Text } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { formatDuration } from '@matinee/basics';
import type { ReactElement } from 'react';
import { reportPath } from '../../runs/queries.ts';
import { $api, withId } from '../../shared/api.ts';
import { TextLink } from '../../shared/controls.tsx';
import { Failure } from '../../shared/page.tsx';
import { StatusBadge, StatusIcon } from '../../shared/status.tsx';
import { Caption, Muted } from '../../shared/text.tsx';
import { refetchInterval } from './queries.ts';

export function ClipPlayer({ clip }: { clip: Schemas['Clip'] }): ReactElement {
  return (
    // oxlint-disable-next-line jsx-a11y/media-has-caption -- nobody has transcribed it
    <audio controls preload="none" src={clip.url} aria-label={clip.name} style={{ height: 32 }} />
  );
}

function noteOn(step: NonNullable<Schemas['PhoneRun']['steps']>[number]): string | undefined {
  if (step.disabled) return 'Disabled';
  if (step.status === 'skipped' && step.onlyIf && !step.error)
    return `Only if “${step.onlyIf}” passes`;
  return step.digits ? `A code of ${step.digits} digits` : step.error;
}

export function RunReport({ id, close }: { id: string; close: () => void }): ReactElement {
  const { data: run, error } = $api.useQuery('get', '/api/v1/companion/runs/{id}', withId(id), {
    refetchInterval: ({ state }) => !state.data?.finishedAt && refetchInterval,
  });
  const runId = run?.runId;
  return (
    <Modal opened onClose={close} title={run?.name ?? 'Run'} size="lg">
      {error && <Failure error={error} />}
      {run && (
        <Stack gap="sm">
          <Group gap="sm">
            <StatusBadge status={run.status} />
            <Muted>
              On {run.deviceName}, by {run.createdBy}
            </Muted>
            {runId && (
              <TextLink to={reportPath} params={{ runId }} size="sm" ml="auto">
                Open the full report
              </TextLink>
            )}
          </Group>
          {run.error && <Text size="sm">{run.error}</Text>}
          <Stack component="ol" gap="xs" p={0} m={0}>
            {run.steps?.map((step, index) => {
              const clip = run.clips?.find(({ id: clipId }) => clipId === step.clipId);
              const note = noteOn(step);
              return (
                <Group component="li" key={index} gap="xs" wrap="nowrap">
                  <StatusIcon status={step.status ?? 'pending'} />
                  <Caption miw={16} ta="right" flex="none">
                    {index + 1}
                  </Caption>
                  <Stack gap={0} flex={1} miw={0}>
                    <Text size="sm">{step.name ?? `${step.type} ${step.target ?? ''}`}</Text>
                    {note && <Caption>{note}</Caption>}
                  </Stack>
                  {step.status === 'failed' && step.allowFail && (
                    <Badge color="orange">Allowed</Badge>
                  )}
                  {clip && <ClipPlayer clip={clip} />}
                  <Caption w={56} ta="right" flex="none">
                    {step.status !== 'skipped' &&
                      step.durationMs !== undefined &&
                      formatDuration(step.durationMs)}
                  </Caption>
                </Group>
              );
            })}
          </Stack>
        </Stack>
      )}
    </Modal>
  );
}
