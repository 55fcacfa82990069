import { Button, Group, Select, Stack, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { asUpload, type Schemas } from '@matinee/api-client';
import { refuseSlips } from '@matinee/steps/text';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { parse } from 'yaml';
import { api, withId } from '../../shared/api.ts';
import { UploadButton } from '../../shared/controls.tsx';
import { listQuery } from '../../shared/lists.ts';
import { type Phone, usePhoneChange } from './queries.ts';

const example = `name: Open the settings
app: com.android.settings
steps:
  - { type: assertVisible, target: Battery }
`;

function scenarioIn(source: string): Schemas['Scenario'] {
  refuseSlips(source);
  return parse(source) as Schemas['Scenario'];
}

export function RunForms({ phone }: { phone: Phone }): ReactElement {
  const [uiTestId, setTestId] = useState<string | null>(null);
  const [source, setSource] = useInputState(example);
  const { data: tests = [] } = useQuery({
    ...listQuery('/api/v1/ui-tests', 'tests'),
    select: (all) => all.filter(({ platform }) => platform === 'android'),
  });
  const run = usePhoneChange(
    (saved: string | null) =>
      api.POST('/api/v1/companion/live/{id}/run', {
        ...withId(phone.id),
        body: saved ? { uiTestId: saved } : { scenario: scenarioIn(source) },
      }),
    "It wasn't started",
  );
  const install = usePhoneChange(
    (apk: File) =>
      api.POST('/api/v1/companion/live/{id}/install', { ...withId(phone.id), ...asUpload(apk) }),
    "The app wasn't sent",
  );
  const canRun = phone.capabilities.includes('scenario') && !run.isPending;
  return (
    <Stack gap="sm">
      <Group align="end" gap="xs">
        <Select
          flex={1}
          label="A saved Android test"
          placeholder={tests.length > 0 ? 'Choose one' : 'There is none yet'}
          searchable
          data={tests.map(({ id, name }) => ({ value: id, label: name }))}
          value={uiTestId}
          onChange={setTestId}
        />
        <Button disabled={!canRun || !uiTestId} onClick={() => run.mutate(uiTestId)}>
          Run test
        </Button>
      </Group>
      <Textarea
        label="Or a scenario"
        description="In YAML, with the steps that a phone can do by itself."
        rows={6}
        resize="vertical"
        spellCheck={false}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        value={source}
        onChange={setSource}
      />
      <Group gap="xs">
        <Button disabled={!canRun} onClick={() => run.mutate(null)}>
          Run scenario
        </Button>
        <UploadButton
          accept=".apk"
          onChoose={(file) => install.mutate(file)}
          variant="default"
          loading={install.isPending}
          disabled={!phone.capabilities.includes('install')}
        >
          Install an APK
        </UploadButton>
      </Group>
    </Stack>
  );
}
