import { Button, Group, NativeSelect } from '@mantine/core';
import { runStatuses } from '@matinee/results';
import { getRouteApi, Link } from '@tanstack/react-router';
import { History, Search, SearchX, X } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { TextFilter, WhereFilters } from '../shared/filters.tsx';
import { useHotkey } from '../shared/hotkeys.ts';
import { NoRunnerNotice } from '../shared/no-runner.tsx';
import { EmptyState, Page } from '../shared/page.tsx';
import { statusLooks } from '../shared/status.tsx';
import { useTestName } from '../steps/fields/reference-fields.tsx';
import { RunTable } from './run-table.tsx';

const route = getRouteApi('/ui/runs');

export function RunsPage(): ReactElement {
  const { status, search, test, engine, environment, branch, cursor } = route.useSearch();
  const navigate = route.useNavigate();
  const { data: testName } = useTestName(test?.startsWith('file-') ? undefined : test);
  const searchField = useRef<HTMLInputElement>(null);
  useHotkey('search', () => searchField.current?.focus());

  const isFiltered = [status, search, test, engine, environment, branch].some(Boolean);
  const set = (name: string, value?: string): void =>
    void navigate({
      search: (last) => ({ ...last, [name]: value || undefined, cursor: undefined }),
      replace: true,
    });

  return (
    <Page title="Runs">
      <NoRunnerNotice />
      <Group gap="xs" mb="sm" role="search" aria-label="Filters">
        <TextFilter
          ref={searchField}
          aria-label="Search runs"
          placeholder="Search by name"
          leftSection={<Search size={15} />}
          w={260}
          value={search}
          onChange={(text) => set('search', text)}
        />
        <NativeSelect
          aria-label="Status"
          data={[
            { value: '', label: 'Any status' },
            ...runStatuses.map((value) => ({ value, label: statusLooks[value].label })),
          ]}
          value={status ?? ''}
          onChange={(event) => set('status', event.currentTarget.value)}
        />
        <WhereFilters value={{ environment, engine, branch }} onChange={set} />
        {test && (
          <Button
            variant="light"
            maw={260}
            rightSection={<X size={14} aria-label="Remove this filter" role="img" />}
            onClick={() => set('test')}
          >
            {testName ?? 'One test'}
          </Button>
        )}
      </Group>
      <RunTable
        filter={{ status, search, testKey: test, engine, environment, branch, cursor }}
        onPage={(next) => void navigate({ search: (last) => ({ ...last, cursor: next }) })}
        empty={
          isFiltered || cursor ? (
            <EmptyState icon={SearchX} title="No run matches" text="Try fewer filters.">
              <Button variant="default" onClick={() => void navigate({ search: {} })}>
                Clear the filters
              </Button>
            </EmptyState>
          ) : (
            <EmptyState
              icon={History}
              title="Nothing has run yet"
              text="Run a test, and its progress, pictures and video show up here."
            >
              <Button component={Link} to="/ui/tests">
                Go to the tests
              </Button>
            </EmptyState>
          )
        }
      />
    </Page>
  );
}
