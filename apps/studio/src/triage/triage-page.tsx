import { Button, Group, NativeSelect, Stack, Tabs } from '@mantine/core';
import { getRouteApi } from '@tanstack/react-router';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { WhereFilters } from '../shared/filters.tsx';
import { Page } from '../shared/page.tsx';
import { Causes } from './causes.tsx';
import { QuarantineList } from './quarantine.tsx';
import { TestTable } from './test-table.tsx';
import { Trend } from './trend.tsx';

const route = getRouteApi('/ui/triage');

export function TriagePage(): ReactElement {
  const { tab = 'tests', days = 30, engine, environment, branch, signature } = route.useSearch();
  const navigate = route.useNavigate();
  const set = (name: string, value?: string | null): void =>
    void navigate({ search: (last) => ({ ...last, [name]: value || undefined }), replace: true });
  const filter = { windowDays: days, engine, environment, branch };
  // Another filter starts again at the first page.
  const key = JSON.stringify([filter, signature]);

  return (
    <Page title="Triage">
      <Stack gap="sm" maw={1400} mx="auto">
        <Group gap="xs" role="search" aria-label="Filters">
          <NativeSelect
            aria-label="Time"
            data={[...new Set([1, 7, 30, 90, 365, days])].map((count) => ({
              value: String(count),
              label: count === 1 ? 'The last 24 hours' : `The last ${count} days`,
            }))}
            value={String(days)}
            onChange={(event) => set('days', event.currentTarget.value)}
          />
          <WhereFilters value={{ environment, engine, branch }} onChange={set} />
          {signature && tab === 'causes' && (
            <Button
              variant="light"
              rightSection={<X size={14} aria-label="Remove this filter" role="img" />}
              onClick={() => set('signature')}
            >
              One cause
            </Button>
          )}
        </Group>
        <Trend filter={filter} />
        <Tabs
          value={tab}
          onChange={(next) => set('tab', next === 'tests' ? undefined : next)}
          keepMounted={false}
        >
          <Tabs.List>
            <Tabs.Tab value="tests">Tests</Tabs.Tab>
            <Tabs.Tab value="causes">Causes</Tabs.Tab>
            <Tabs.Tab value="quarantine">Quarantine</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="tests">
            <TestTable key={key} filter={filter} />
          </Tabs.Panel>
          <Tabs.Panel value="causes">
            <Causes key={key} filter={{ ...filter, signature }} />
          </Tabs.Panel>
          <Tabs.Panel value="quarantine">
            <QuarantineList />
          </Tabs.Panel>
        </Tabs>
      </Stack>
    </Page>
  );
}
