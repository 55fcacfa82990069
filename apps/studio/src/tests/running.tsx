import { Checkbox, Group, Menu, NumberInput, Select, SimpleGrid, TextInput } from '@mantine/core';
import { dataOf, type Schemas } from '@matinee/api-client';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { Repeat } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { AppFields } from '../android/app-fields.tsx';
import { DeviceField, SignedInField, TrafficFields } from '../android/device-options.tsx';
import { api } from '../shared/api.ts';
import { signInsQuery } from '../shared/lists.ts';
import { enginesQuery, isBrowser } from '../shared/no-runner.tsx';
import { PairsField } from '../steps/fields/collections.tsx';
import { FoldedEmulation } from '../steps/fields/folded-emulation.tsx';
import { ViewportField } from '../steps/fields/viewport-field.tsx';
import { VisualFields } from '../visual/run-fields.tsx';
import { FormDialog } from './form-dialog.tsx';
import { EnvironmentField, RetriesField } from './run-fields.tsx';

export type RunSettings = Omit<Schemas['BatchRequest'], 'uiTestIds' | 'scripts'>;

/** Starts a run of saved tests, and goes to its report. */
export function useRun(): (
  ids: string[],
  settings?: RunSettings & { version?: number },
) => Promise<void> {
  const navigate = useNavigate();
  return async (ids, settings = {}) => {
    const [id = ''] = ids;
    const { taskId } = await dataOf(
      ids.length === 1
        ? api.POST('/api/v1/ui-tests/{id}/run', { params: { path: { id } }, body: settings })
        : api.POST('/api/v1/ui-tests/run', { body: { ...settings, uiTestIds: ids } }),
    );
    await navigate({ to: '/ui/runs/uitest/$runId/report', params: { runId: taskId } });
  };
}

const steadyRuns = 20;

/** A new test that passes this often in a row is fit to gate on. */
export function RunManyTimes({ id }: { id: string }): ReactElement {
  const startRun = useRun();
  const run = useMutation({
    mutationFn: () => startRun([id], { repeat: steadyRuns }),
    meta: { failure: "The runs couldn't be started" },
  });
  return (
    <Menu.Item leftSection={<Repeat size={14} />} onClick={() => run.mutate()}>
      Run {steadyRuns} times
    </Menu.Item>
  );
}

const signedOut = 'signed-out';

export function RunDialog({
  title,
  platforms = ['web'],
  onRun,
  onClose,
}: {
  title: string;
  platforms?: string[];
  onRun: (settings: RunSettings) => Promise<unknown>;
  onClose: () => void;
}): ReactElement {
  const [settings, setSettings] = useState<RunSettings>({});
  const set = (change: RunSettings): void => setSettings((earlier) => ({ ...earlier, ...change }));
  const [hasWeb, hasAndroid] = [platforms.includes('web'), platforms.includes('android')];
  const online = useQuery(enginesQuery).data?.engines ?? [];
  const offered = hasWeb ? online.filter(isBrowser) : [];
  const signIns = useQuery(signInsQuery).data ?? [];
  const engines = settings.engines ?? offered.slice(0, 1).map(({ engine }) => engine);
  const run = useMutation({
    mutationFn: () => onRun({ ...settings, engines: engines.length > 0 ? engines : undefined }),
    onSuccess: onClose,
    meta: { failure: false },
  });
  return (
    <FormDialog
      title={title}
      action="Run"
      size="lg"
      state={run}
      disabled={settings.engines?.length === 0}
      onSubmit={run.mutate}
      onClose={onClose}
    >
      <SimpleGrid cols={2} spacing="sm">
        <EnvironmentField
          value={settings.environment}
          onChange={(environment) => set({ environment })}
        />
        <TextInput
          size="xs"
          label="Base URL"
          placeholder="The environment's, else the test's"
          value={settings.baseUrl ?? ''}
          onChange={(event) => set({ baseUrl: event.currentTarget.value.trim() || undefined })}
        />
        {hasWeb && (
          <ViewportField
            size="xs"
            placeholder="The test's own"
            value={settings.viewport ?? ''}
            onChange={(viewport) => set({ viewport: viewport || undefined })}
          />
        )}
        {!hasWeb && <SignedInField value={settings} onChange={set} />}
        {!hasWeb && <DeviceField value={settings} onChange={set} />}
        {!hasAndroid && (
          <Select
            size="xs"
            label="Saved sign-in"
            placeholder="The test's own"
            data={[
              { value: signedOut, label: 'Signed out' },
              ...signIns.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            value={settings.storageStateId === '' ? signedOut : (settings.storageStateId ?? null)}
            onChange={(id) => set({ storageStateId: id === signedOut ? '' : (id ?? undefined) })}
          />
        )}
        <RetriesField value={settings.retries} onChange={(retries) => set({ retries })} />
        <NumberInput
          size="xs"
          label="Times to run"
          placeholder="Once"
          min={1}
          max={100}
          allowDecimal={false}
          value={settings.repeat ?? ''}
          onChange={(repeat) => set({ repeat: Number(repeat) || undefined })}
        />
        <VisualFields settings={settings} onChange={set} />
      </SimpleGrid>
      {offered.length > 0 && (
        <Checkbox.Group
          size="xs"
          label="Engines"
          value={engines}
          onChange={(chosen) => set({ engines: chosen })}
        >
          <Group mt={4}>
            {offered.map(({ engine, name }) => (
              <Checkbox key={engine} size="xs" value={engine} label={name} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
      {hasAndroid && settings.deviceLeaseId === undefined && (
        <AppFields
          fallback="The test's own"
          value={{ app: settings.existingAppId, apk: settings.apk }}
          onChange={({ app, apk }) => set({ existingAppId: app, apk })}
        />
      )}
      {!hasAndroid && (
        <FoldedEmulation
          fallback="The test's own"
          value={settings.emulation}
          onChange={(emulation) => set({ emulation })}
        />
      )}
      <PairsField
        label="Variables"
        description="For this run only, over those of the test and the environment."
        value={settings.envVars}
        onChange={(envVars) => set({ envVars })}
      />
      {hasWeb && (
        <PairsField
          label="Runner labels"
          description="Only a runner that has all of these takes it."
          value={settings.labels}
          onChange={(labels) => set({ labels })}
        />
      )}
      <Checkbox
        size="xs"
        label="Heal missing targets"
        description="Uses the element that is plainly the same, where a redesign has changed it."
        checked={settings.heal ?? true}
        onChange={(event) => set({ heal: event.currentTarget.checked ? undefined : false })}
      />
      <Checkbox
        size="xs"
        label="Ask a model when healing is unsure"
        description="It only chooses among elements that pass every veto."
        disabled={settings.heal === false}
        checked={settings.aiHeal ?? false}
        onChange={(event) => set({ aiHeal: event.currentTarget.checked || undefined })}
      />
      <Checkbox
        size="xs"
        label="Fail on warnings"
        description="Such as an uncaught exception, a broken image or a 5xx on a read."
        checked={settings.failOnWarnings ?? false}
        onChange={(event) => set({ failOnWarnings: event.currentTarget.checked || undefined })}
      />
      {hasAndroid && <TrafficFields value={settings} onChange={set} />}
      {hasWeb && (
        <Checkbox
          size="xs"
          label="Record a trace"
          description="Keeps the page as it was at each step, to look through afterwards."
          checked={settings.recordTrace ?? false}
          onChange={(event) => set({ recordTrace: event.currentTarget.checked || undefined })}
        />
      )}
    </FormDialog>
  );
}
