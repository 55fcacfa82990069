import { Group, Input, Select, Stack, TextInput } from '@mantine/core';
import { asUpload, dataOf, type Schemas } from '@matinee/api-client';
import type { Test } from '@matinee/steps';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import type { ReactElement } from 'react';
import { api, refresh, useCan } from '../shared/api.ts';
import { UploadButton } from '../shared/controls.tsx';
import { fileRoutes } from '../shared/lists.ts';
import { choices } from '../steps/fields/reference-fields.tsx';
import { apksQuery } from './queries.ts';

export type AppChoice = Pick<Test, 'app' | 'apk'>;

const describe = ({ app, appVersion, name }: Schemas['Apk']): string =>
  `${app}${appVersion ? ` ${appVersion}` : ''} · ${name}`;

interface AppFieldsProps {
  value: AppChoice;
  onChange: (value: AppChoice) => void;
  size?: 'xs' | 'sm';
  /** What applies while neither is chosen. */
  fallback?: string;
  error?: string;
}

/** An uploaded APK, or else the package of an app that the device has. */
export function AppFields({
  value: { app, apk },
  onChange,
  size = 'xs',
  fallback,
  error,
}: AppFieldsProps): ReactElement {
  const { write } = useCan();
  const apks = useQuery(apksQuery).data ?? [];

  const upload = useMutation({
    mutationFn: (file: File) =>
      dataOf(
        api.POST('/api/v1/ui-apks', { params: { query: { name: file.name } }, ...asUpload(file) }),
      ),
    async onSuccess(stored) {
      await refresh(...fileRoutes);
      onChange({ app: stored.app, apk: stored.id });
    },

    meta: { failure: false },
  });
  const known = apks.map((one) => ({ id: one.id, name: describe(one) }));

  return (
    <Stack gap="xs">
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <Select
          flex={1}
          size={size}
          label="APK"
          placeholder={fallback ?? 'None: the app is installed already'}
          nothingFoundMessage="None is uploaded yet"
          clearable
          clearButtonProps={{ 'aria-label': 'Use no APK' }}
          data={choices(known, [apk])}
          value={apk ?? null}
          onChange={(id) => {
            upload.reset();
            onChange({ app: apks.find((one) => one.id === id)?.app, apk: id ?? undefined });
          }}
        />
        <UploadButton
          accept=".apk"
          onChoose={(file) => upload.mutate(file)}
          size={size}
          variant="default"
          leftSection={<Upload size={14} />}
          loading={upload.isPending}
          disabled={!write}
        >
          Upload an APK
        </UploadButton>
      </Group>
      {upload.error && <Input.Error role="alert">{upload.error.message}</Input.Error>}
      {apk === undefined && (
        <TextInput
          size={size}
          label="Installed app"
          placeholder={fallback ?? 'com.example.shop'}
          spellCheck={false}
          error={error}
          value={app ?? ''}
          onChange={(event) =>
            onChange({ app: event.currentTarget.value.trim() || undefined, apk: undefined })
          }
        />
      )}
    </Stack>
  );
}
