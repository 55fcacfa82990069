import { ActionIcon, Group, Stack, Text } from '@mantine/core';
import { asUpload } from '@matinee/api-client';
import { Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { $api, api, withId } from '../../shared/api.ts';
import { UploadButton } from '../../shared/controls.tsx';
import { CopyIcon } from '../../shared/no-runner.tsx';
import { Muted } from '../../shared/text.tsx';
import { usePhoneChange } from './queries.ts';
import { ClipPlayer } from './run-report.tsx';

export function Clips(): ReactElement {
  const { data } = $api.useQuery('get', '/api/v1/companion/clips');
  const upload = usePhoneChange(
    (file: File) =>
      api.POST('/api/v1/companion/clips', {
        params: { query: { name: file.name } },
        ...asUpload(file),
      }),
    "The clip wasn't added",
  );
  const remove = usePhoneChange((id: string) =>
    api.DELETE('/api/v1/companion/clips/{id}', withId(id)),
  );
  return (
    <Stack gap="xs">
      <Group>
        <UploadButton
          accept="audio/*"
          onChoose={(file) => upload.mutate(file)}
          variant="default"
          loading={upload.isPending}
        >
          Add a clip
        </UploadButton>
        <Muted>A scenario’s playAudio step plays one through the phone’s speaker.</Muted>
      </Group>
      {data?.clips.map((clip) => (
        <Group key={clip.id} gap="xs" wrap="nowrap">
          <Text size="sm" flex={1} truncate>
            {clip.name}
          </Text>
          <ClipPlayer clip={clip} />
          <CopyIcon text={`{ type: playAudio, clipId: ${clip.id} }`} what="a step that plays it" />
          <ActionIcon aria-label={`Delete ${clip.name}`} onClick={() => remove.mutate(clip.id)}>
            <Trash2 size={16} />
          </ActionIcon>
        </Group>
      ))}
    </Stack>
  );
}
