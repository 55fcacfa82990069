import { Button, List, NumberInput, Paper, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { counted } from '@matinee/basics';
import { useSuspenseQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { $api, api, useCan } from '../shared/api.ts';
import { Muted } from '../shared/text.tsx';
import { ChangeDialog } from './controls.tsx';
import { Section } from './section.tsx';

interface Periods {
  runDays: number | null;
  artifactDays: number | null;
}

const retentionQuery = $api.queryOptions('get', '/api/v1/retention');

const runPeriod = ({ runDays }: Periods): number => runDays ?? Infinity;
const evidencePeriod = (periods: Periods): number =>
  Math.min(runPeriod(periods), periods.artifactDays ?? Infinity);

function inWords(days: number): string {
  if (days === Infinity) return 'for ever';
  return `for ${counted(days, 'day')}`;
}

function Change({ now, onClose }: { now: Periods; onClose: () => void }): ReactElement {
  const [wanted, setWanted] = useState(now);
  const deletes = [runPeriod, evidencePeriod].some((period) => period(wanted) < period(now));
  const field = (name: keyof Periods, label: string, placeholder: string): ReactElement => (
    <NumberInput
      label={label}
      placeholder={placeholder}
      allowDecimal={false}
      allowNegative={false}
      hideControls
      defaultValue={now[name] ?? ''}
      onChange={(typed) => setWanted({ ...wanted, [name]: typed === '' ? null : Number(typed) })}
    />
  );
  return (
    <ChangeDialog
      title="Change the retention"
      verb={deletes ? 'Save and delete' : 'Save'}
      destroys={deletes || undefined}
      submit={() => api.PUT('/api/v1/retention', { body: wanted })}
      changes="/api/v1"
      onClose={onClose}
    >
      {field('runDays', 'Days to keep runs', 'For ever')}
      {field('artifactDays', 'Days to keep evidence', 'As long as its run')}
      {deletes && <Text size="sm">What is older is deleted now. This can't be undone.</Text>}
    </ChangeDialog>
  );
}

function Period({ title, children }: { title: string; children: string }): ReactElement {
  return (
    <Paper withBorder px="md" py="sm">
      <Text size="sm" fw={600}>
        {title}
      </Text>
      <Muted>{children}</Muted>
    </Paper>
  );
}

export function Retention(): ReactElement {
  const periods = useSuspenseQuery(retentionQuery).data;
  const { admin } = useCan();
  const [opened, { open, close }] = useDisclosure();
  return (
    <Section
      name="retention"
      about="How long this namespace keeps a run after it ends. Its admins can change that."
      action={admin && <Button onClick={open}>Change</Button>}
    >
      <Stack gap="xs">
        <Period title={`Runs are kept ${inWords(runPeriod(periods))}`}>
          Verdicts, steps and errors, and their place in triage. Runs that were started together go
          together.
        </Period>
        <Period title={`Evidence is kept ${inWords(evidencePeriod(periods))}`}>
          Pictures, video, traces, and console and network records. A failing test keeps those of
          its last pass, to compare with.
        </Period>
        <List size="sm" c="dimmed" mt="xs">
          <List.Item>Tests, their versions and files, and active baselines never expire.</List.Item>
          <List.Item>
            An ended live session goes after 30 days, unless it has steps that are not saved.
          </List.Item>
        </List>
      </Stack>
      {opened && <Change now={periods} onClose={close} />}
    </Section>
  );
}
