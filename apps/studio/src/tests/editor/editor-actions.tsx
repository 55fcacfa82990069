import { ActionIcon, Button, Group, Menu, Tooltip } from '@mantine/core';
import { documentOf } from '@matinee/steps';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import {
  CopyPlus,
  Ellipsis,
  Eraser,
  History,
  Play,
  Redo2,
  SlidersHorizontal,
  Trash2,
  Undo2,
} from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useCan } from '../../shared/api.ts';
import { ButtonLink, MenuItem, SmallButton } from '../../shared/controls.tsx';
import { triggerOf } from '../../shared/forms.ts';
import { useHotkey } from '../../shared/hotkeys.ts';
import { ExportItems } from '../export-items.tsx';
import { useDelete } from '../move-and-delete.tsx';
import { copyOf, createTest, tidyFolder } from '../queries.ts';
import { RunDialog, RunManyTimes, type RunSettings, useRun } from '../run-dialog.tsx';
import { contentOf, type Draft } from './draft.ts';
import type { SaveState } from './save-test.ts';

interface Props {
  draft: Draft;
  saving: SaveState;
}

function UndoRedo({ draft: { undo, redo } }: Pick<Props, 'draft'>): ReactElement {
  useHotkey('undo', () => undo?.());
  useHotkey('redo', () => redo?.());
  const buttons = [
    { label: 'Undo', icon: Undo2, act: undo },
    { label: 'Redo', icon: Redo2, act: redo },
  ];
  return (
    <Group gap={2} wrap="nowrap">
      {buttons.map(({ label, icon: Icon, act }) => (
        <ActionIcon
          key={label}
          aria-label={label}
          title={label}
          bg={act ? undefined : 'none'}
          disabled={!act}
          onClick={act}
        >
          <Icon size={16} />
        </ActionIcon>
      ))}
    </Group>
  );
}

function EditMenuItems({ draft }: Pick<Props, 'draft'>): ReactElement {
  const { base } = draft;
  const navigate = useNavigate();
  const remove = useDelete(() => {
    draft.forget();
    return navigate({ to: '/ui/tests', ignoreBlocker: true });
  });
  const duplicate = useMutation({
    async mutationFn() {
      const { id } = await createTest(copyOf(documentOf(base)), tidyFolder(base.folder));
      await navigate({ to: '/ui/tests/$testId', params: { testId: id } });
    },
    meta: { failure: "The test couldn't be duplicated" },
  });
  return (
    <>
      <MenuItem icon={CopyPlus} onClick={() => duplicate.mutate()}>
        Duplicate
      </MenuItem>
      <Menu.Divider />
      <MenuItem
        icon={Eraser}
        disabled={!draft.isChanged}
        onClick={() => draft.change(contentOf(base))}
      >
        Discard changes
      </MenuItem>
      <MenuItem
        icon={Trash2}
        c="var(--mantine-color-red-text)"
        onClick={() => remove({ ids: [base.id], words: `“${base.name}”` })}
      >
        Delete
      </MenuItem>
    </>
  );
}

function SaveAndRun({ draft, saving }: Props): ReactElement {
  const [asksOptions, setAsksOptions] = useState(false);
  const startRun = useRun();
  const saveAndRun = async (settings?: RunSettings): Promise<void> => {
    if (await saving.save()) await startRun([draft.base.id], settings);
  };
  const run = useMutation({
    mutationFn: () => saveAndRun(),
    meta: { failure: "The run couldn't be started" },
  });
  useHotkey('saveTest', () => void saving.save());
  useHotkey('runTest', () => !run.isPending && !asksOptions && run.mutate());
  const running = draft.isChanged ? 'Save and run' : 'Run';
  return (
    <>
      <SmallButton
        disabled={!draft.isChanged}
        loading={saving.isPending}
        onClick={() => void saving.save()}
      >
        Save
      </SmallButton>
      <Button.Group>
        <Button size="xs" leftSection={<Play size={14} />} {...triggerOf(run)}>
          {running}
        </Button>
        <Tooltip label="Run with options">
          <Button
            size="xs"
            px={8}
            ml={1}
            aria-label="Run with options"
            onClick={() => setAsksOptions(true)}
          >
            <SlidersHorizontal size={14} />
          </Button>
        </Tooltip>
      </Button.Group>
      {asksOptions && (
        <RunDialog
          title={`${running} “${draft.test.name}”`}
          platforms={[draft.test.platform ?? 'web']}
          onRun={saveAndRun}
          onClose={() => setAsksOptions(false)}
        />
      )}
    </>
  );
}

export function EditorActions({ draft, saving }: Props): ReactElement {
  const { id, name, platform } = draft.base;
  const can = useCan();
  return (
    <>
      {can.write && <UndoRedo draft={draft} />}
      <ButtonLink
        to="/ui/runs"
        search={{ test: id }}
        size="xs"
        variant="subtle"
        color="gray"
        icon={History}
      >
        Run history
      </ButtonLink>
      {can.write && <SaveAndRun draft={draft} saving={saving} />}
      <Menu position="bottom-end" shadow="md" width={220}>
        <Menu.Target>
          <ActionIcon aria-label="More actions">
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {draft.isChanged && <Menu.Label>As last saved</Menu.Label>}
          {can.write && <RunManyTimes id={id} />}
          <ExportItems id={id} name={name} platform={platform} />
          {can.write && <EditMenuItems draft={draft} />}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
