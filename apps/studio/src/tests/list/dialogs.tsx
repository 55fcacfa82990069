import { TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import { withScheme } from '../../live/address-bar.tsx';
import { api } from '../../shared/api.ts';
import { changeTests, type Chosen } from '../changing.tsx';
import { FolderField } from '../folder-field.tsx';
import { FormDialog } from '../form-dialog.tsx';
import { createTest, refreshTests, tidyFolder } from '../saved.ts';

interface Closing {
  onClose: () => void;
}

export function NewTestDialog({
  folder: start = '',
  onClose,
}: Closing & { folder?: string }): ReactElement {
  const navigate = useNavigate();
  const [name, setName] = useState('');
  const [url, setUrl] = useState('');
  const [folder, setFolder] = useState(start);
  const create = useMutation({
    async mutationFn() {
      const baseUrl = url.trim() ? withScheme(url) : undefined;
      const { id } = await createTest(
        { name: name.trim(), baseUrl, steps: [] },
        tidyFolder(folder),
      );
      await navigate({ to: '/ui/tests/$testId', params: { testId: id } });
    },
    meta: { failure: false },
  });
  return (
    <FormDialog
      title="New test"
      action="Create"
      state={create}
      disabled={!name.trim()}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        data-autofocus
        maxLength={500}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <TextInput
        label="Base URL"
        placeholder="https://app.example.com"
        value={url}
        onChange={(event) => setUrl(event.currentTarget.value)}
      />
      <FolderField value={folder} onChange={setFolder} />
    </FormDialog>
  );
}

export function MoveDialog({
  chosen,
  onMoved,
  onClose,
}: Closing & { chosen: Chosen; onMoved: () => void }): ReactElement {
  const [folder, setFolder] = useState('');
  const move = useMutation({
    mutationFn: () => changeTests(chosen.ids, { folder: tidyFolder(folder) }),
    onSuccess() {
      onMoved();
      onClose();
    },
    meta: { failure: false },
  });
  return (
    <FormDialog
      title={`Move ${chosen.words}`}
      action="Move"
      state={move}
      onSubmit={move.mutate}
      onClose={onClose}
    >
      <FolderField
        data-autofocus
        description="A folder that doesn't exist yet is made."
        value={folder}
        onChange={setFolder}
      />
    </FormDialog>
  );
}

export function RenameFolderDialog({ from, onClose }: Closing & { from: string }): ReactElement {
  const navigate = useNavigate();
  const [typed, setTyped] = useState(from);
  const to = tidyFolder(typed);
  const rename = useMutation({
    async mutationFn() {
      await api.POST('/api/v1/ui-tests/move-folder', { body: { from, to } });
      await navigate({ to: '/ui/tests', search: { folder: to || undefined } });
      await refreshTests();
    },
    onSuccess: onClose,
    meta: { failure: false },
  });
  return (
    <FormDialog
      title="Rename or move a folder"
      action="Rename"
      state={rename}
      disabled={to === from}
      onSubmit={rename.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Path"
        description="Its tests and the folders inside it go along. Use / to put it inside another."
        data-autofocus
        maxLength={500}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
