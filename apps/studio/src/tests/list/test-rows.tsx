import { ActionIcon, Badge, Button, Checkbox, Group, Menu, Table, Text } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted } from '@matinee/basics';
import { Link } from '@tanstack/react-router';
import {
  CopyPlus,
  Ellipsis,
  FolderInput,
  History,
  Images,
  Play,
  SlidersHorizontal,
  Trash2,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { useCan } from '../../shared/api.ts';
import { TimeAgo } from '../../shared/units.tsx';
import { ExportItems } from '../exporting.tsx';
import { RunManyTimes } from '../running.tsx';
import type { Actions } from './actions.tsx';
import { LastResults, useRecentRuns } from './last-results.tsx';
import classes from './list.module.css';

type Summary = Schemas['TestSummary'];
const shownTags = 2;

function RowActions({
  test: { id, name, platform },
  actions,
}: {
  test: Summary;
  actions: Actions;
}): ReactElement {
  const can = useCan();
  const chosen = { ids: [id], words: `“${name}”`, platforms: [platform] };
  return (
    <Group gap={2} justify="flex-end" wrap="nowrap">
      {can.write && (
        <ActionIcon
          aria-label={`Run ${name}`}
          title="Run"
          color="indigo"
          onClick={() => actions.run(chosen)}
        >
          <Play size={15} />
        </ActionIcon>
      )}
      <Menu position="bottom-end" shadow="md" width={220}>
        <Menu.Target>
          <ActionIcon aria-label={`Actions for ${name}`}>
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {can.write && (
            <Menu.Item
              leftSection={<SlidersHorizontal size={14} />}
              onClick={() => actions.runWithOptions(chosen)}
            >
              Run with options…
            </Menu.Item>
          )}
          {can.write && <RunManyTimes id={id} />}
          <Menu.Item
            leftSection={<History size={14} />}
            renderRoot={(props) => <Link to="/ui/runs" search={{ test: id }} {...props} />}
          >
            Run history
          </Menu.Item>
          <Menu.Item
            leftSection={<Images size={14} />}
            renderRoot={(props) => (
              <Link
                to="/ui/tests/$testId"
                params={{ testId: id }}
                search={{ tab: 'baselines' }}
                {...props}
              />
            )}
          >
            Screenshot baselines
          </Menu.Item>
          <ExportItems id={id} name={name} platform={platform} />
          {can.write && (
            <>
              <Menu.Divider />
              <Menu.Item leftSection={<CopyPlus size={14} />} onClick={() => actions.duplicate(id)}>
                Duplicate
              </Menu.Item>
              <Menu.Item
                leftSection={<FolderInput size={14} />}
                onClick={() => actions.move(chosen)}
              >
                Move…
              </Menu.Item>
              <Menu.Item
                leftSection={<Trash2 size={14} />}
                c="var(--mantine-color-red-text)"
                onClick={() => actions.remove(chosen)}
              >
                Delete
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
    </Group>
  );
}

interface TestRowsProps {
  tests: Summary[];
  areDeleted: boolean;
  selected: ReadonlySet<string>;
  onToggle: (id: string) => void;
  actions: Actions;
}

/** One page of the list. */
export function TestRows({
  tests,
  areDeleted,
  selected,
  onToggle,
  actions,
}: TestRowsProps): ReactElement[] {
  const can = useCan();
  const recent = useRecentRuns(tests.map(({ id }) => id));
  return tests.map((test) => {
    const { id, name, folder, tags, priority, owner, stepCount, updatedAt } = test;
    return (
      <Table.Tr key={id} bg={selected.has(id) ? 'var(--sunken)' : undefined}>
        {can.write && (
          <Table.Td>
            <Checkbox
              size="xs"
              aria-label={`Select ${name}`}
              checked={selected.has(id)}
              onChange={() => onToggle(id)}
            />
          </Table.Td>
        )}
        <Table.Td>
          <div className={classes.clipped} title={name}>
            {areDeleted ? (
              <span className={classes.name}>{name}</span>
            ) : (
              <Link
                to="/ui/tests/$testId"
                params={{ testId: id }}
                className={`${classes.name} mantine-focus-auto`}
              >
                {name}
              </Link>
            )}
          </div>
          <Text size="xs" c="dimmed" truncate>
            {folder && `${folder.replaceAll('/', ' / ')} · `}
            {counted(stepCount, 'step')}
            {test.platform === 'android' && ' · Android'}
            {priority && ` · ${priority} priority`}
            {owner && ` · ${owner}`}
          </Text>
        </Table.Td>
        <Table.Td>
          <Group gap={4} wrap="nowrap" title={tags.join(', ')}>
            {tags.slice(0, shownTags).map((tag, index) => (
              <Badge key={index} color="gray" fw={500} flex="0 1 auto">
                {tag}
              </Badge>
            ))}
            {tags.length > shownTags && (
              <Text size="xs" c="dimmed">
                +{tags.length - shownTags}
              </Text>
            )}
          </Group>
        </Table.Td>
        <Table.Td>{recent && <LastResults runs={recent[id] ?? []} />}</Table.Td>
        <Table.Td c="dimmed" fz="xs">
          <TimeAgo time={updatedAt} />
        </Table.Td>
        <Table.Td>
          {!areDeleted && <RowActions test={test} actions={actions} />}
          {areDeleted && can.write && (
            <Button
              size="compact-xs"
              variant="default"
              aria-label={`Restore ${name}`}
              onClick={() => actions.restore([id])}
            >
              Restore
            </Button>
          )}
        </Table.Td>
      </Table.Tr>
    );
  });
}
