import {
  ActionIcon,
  Badge,
  Button,
  Group,
  NativeSelect,
  Text,
  Title,
  Tooltip,
} from '@mantine/core';
import { dataOf } from '@matinee/api-client';
import { documentOf, type Test } from '@matinee/steps';
import { skipToken, useMutation, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { $api, api, useCan } from '../../shared/api.ts';
import { paged } from '../../shared/lists.ts';
import { Failure, Loading } from '../../shared/page.tsx';
import { TimeAgo } from '../../shared/units.tsx';
import { useRun } from '../running.tsx';
import { readTest, refreshTests } from '../saved.ts';
import { Diff } from './diff.tsx';
import { contentOf, type Draft } from './draft.ts';
import classes from './editor.module.css';

const route = getRouteApi('/ui/tests/$testId');

function useVersion(id: string, version: number): UseQueryResult<Test> {
  return useQuery({
    queryKey: ['test-version', id, version],
    queryFn: version > 0 ? async () => documentOf(await readTest(id, version)) : skipToken,
    staleTime: Infinity,
  });
}

function Comparison({ id, to, latest }: { id: string; to: number; latest: number }): ReactElement {
  const { from = to - 1 } = route.useSearch();
  const navigate = route.useNavigate();
  const [older, newer] = [useVersion(id, from), useVersion(id, to)];
  const error = older.error ?? newer.error;
  const others = Array.from({ length: latest + 1 }, (_unused, index) => latest - index)
    .filter((version) => version !== to)
    .map((version) => ({
      value: String(version),
      label: version > 0 ? `Version ${version}` : 'Nothing',
    }));
  return (
    <section className={classes.scrolling} aria-label="Comparison">
      <Group gap="xs" mb="sm">
        <Title order={2} fz="sm">
          Version {to}
        </Title>
        <Text size="sm" c="dimmed">
          compared with
        </Text>
        <NativeSelect
          size="xs"
          aria-label="Compare with"
          data={others}
          value={from}
          onChange={({ currentTarget: { value } }) =>
            void navigate({ search: { tab: 'versions', from: Number(value), to }, replace: true })
          }
        />
      </Group>
      {error ? (
        <Failure error={error} />
      ) : newer.data && !older.isLoading ? (
        <Diff label="Differences" from={older.data} to={newer.data} />
      ) : (
        <Loading />
      )}
    </section>
  );
}

export function VersionsTab({ draft }: { draft: Draft }): ReactElement {
  const { id } = draft.base;
  const can = useCan();
  const list = $api.useInfiniteQuery(
    'get',
    '/api/v1/ui-tests/{id}/versions',
    {
      params: { path: { id }, query: { limit: 50 } },
    },
    paged,
  );
  const versions = list.data?.pages.flatMap((page) => page.versions) ?? [];
  const latest = versions[0]?.version ?? draft.base.latestVersion;
  const { to = latest } = route.useSearch();

  const startRun = useRun();
  const run = useMutation({
    mutationFn: (version: number) => startRun([id], { version }),
    meta: { failure: "The run couldn't be started" },
  });
  const makeDefault = useMutation({
    async mutationFn(version: number) {
      const saved = await dataOf(
        api.PATCH('/api/v1/ui-tests/{id}', { params: { path: { id } }, body: { version } }),
      );
      draft.rebase(saved, contentOf(saved));
      await refreshTests();
    },
    meta: { failure: "That version couldn't be made the default" },
  });

  if (list.error) return <Failure error={list.error} retry={() => void list.refetch()} />;
  return (
    <>
      <div className={classes.versions}>
        <Text size="xs" c="dimmed" px={12} pb="xs">
          Each save makes a version. Runs use the default one.
          {draft.isChanged && ' Save or discard your changes to choose another.'}
        </Text>
        <div role="list" aria-label="Versions">
          {versions.map(({ version, isDefault, createdBy, createdAt }) => (
            <div
              key={version}
              role="listitem"
              className={classes.version}
              data-chosen={version === to || undefined}
            >
              <Link
                to="/ui/tests/$testId"
                params={{ testId: id }}
                search={{ tab: 'versions', to: version }}
                replace
                className="mantine-focus-auto"
              >
                <Text size="sm" fw={600}>
                  Version {version}
                </Text>
                <Text size="xs" c="dimmed" truncate>
                  {createdBy} · <TimeAgo time={createdAt} />
                </Text>
              </Link>
              {isDefault && <Badge color="green">Default</Badge>}
              {!isDefault && can.write && (
                <Button
                  size="compact-xs"
                  variant="default"
                  aria-label={`Make default: version ${version}`}
                  disabled={draft.isChanged}
                  onClick={() => makeDefault.mutate(version)}
                >
                  Make default
                </Button>
              )}
              {can.write && (
                <Tooltip label="Run this version">
                  <ActionIcon
                    color="indigo"
                    aria-label={`Run version ${version}`}
                    disabled={run.isPending}
                    onClick={() => run.mutate(version)}
                  >
                    <Play size={15} />
                  </ActionIcon>
                </Tooltip>
              )}
            </div>
          ))}
        </div>
        {list.hasNextPage && (
          <Button
            size="xs"
            variant="subtle"
            mt="xs"
            fullWidth
            onClick={() => void list.fetchNextPage()}
          >
            Show older versions
          </Button>
        )}
      </div>
      <Comparison id={id} to={to} latest={latest} />
    </>
  );
}
