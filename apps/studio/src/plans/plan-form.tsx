import {
  Checkbox,
  Group,
  MultiSelect,
  SimpleGrid,
  TagsInput,
  Textarea,
  TextInput,
} from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ChangeEvent, ReactElement } from 'react';
import { MarkdownField } from '../agent/plan-field.tsx';
import { PhoneField } from '../grid/phones/plan-field.tsx';
import { environmentsQuery } from '../shared/lists.ts';
import { enginesQuery, isBrowser } from '../shared/no-runner.tsx';
import { PairsField } from '../steps/fields/collections.tsx';
import { deviceNames, renderDevice } from '../steps/fields/emulation-fields.tsx';
import { FoldedEmulation } from '../steps/fields/folded-emulation.tsx';
import { SubflowField } from '../steps/fields/references.tsx';
import { viewportPresets } from '../steps/fields/viewport-field.tsx';
import { Section } from '../tests/editor/section.tsx';
import { RetriesField } from '../tests/run-fields.tsx';
import { VisualModeField } from '../visual/mode-field.tsx';
import type { PlanInput } from './queries.ts';
import { ScheduleFields } from './schedule-fields.tsx';
import { SelectionFields } from './selection-fields.tsx';

type Flag =
  | 'shareSignIn'
  | 'failFast'
  | 'failOnWarnings'
  | 'heal'
  | 'aiHeal'
  | 'recordVideo'
  | 'recordTrace';

const unlessEmpty = <Item,>(items: Item[]): Item[] | undefined =>
  items.length > 0 ? items : undefined;

export function PlanForm({
  plan,
  set,
}: {
  plan: PlanInput;
  set: (change: Partial<PlanInput>) => void;
}): ReactElement {
  const environments = useQuery(environmentsQuery).data?.map(({ name }) => name) ?? [];
  const offered = useQuery(enginesQuery).data?.engines.filter(isBrowser) ?? [];
  const engines = plan.engines ?? ['chromium'];
  const text = (field: 'name' | 'description' | 'baseUrl' | 'branch'): object => ({
    size: 'xs',
    value: plan[field] ?? '',
    onChange: ({ currentTarget: { value } }: ChangeEvent<HTMLInputElement>) =>
      set({ [field]: value || undefined }),
  });
  const flag = (field: Flag, byDefault: boolean): object => ({
    size: 'xs',
    checked: plan[field] ?? byDefault,
    onChange: ({ currentTarget: { checked } }: ChangeEvent<HTMLInputElement>) =>
      set({ [field]: checked === byDefault ? undefined : checked }),
  });

  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing={48} maw={1200}>
      <div>
        <Section title="About">
          <TextInput label="Name" required withAsterisk={false} {...text('name')} />
          <Textarea label="Description" autosize minRows={2} maxRows={8} {...text('description')} />
        </Section>
        <Section title="Tests" about="Every test that has any of these, each time the plan runs.">
          <SelectionFields plan={plan} onChange={(tests) => set({ tests })} />
          <MarkdownField value={plan.markdown} onChange={(markdown) => set({ markdown })} />
        </Section>
        <Section
          title="Before and after"
          about="Each runs once in each environment. If the setup fails, the tests are broken. The teardown always runs."
        >
          <SimpleGrid cols={2} spacing="xs">
            <SubflowField
              label="Setup"
              clearable
              value={plan.setup}
              onChange={(setup) => set({ setup })}
            />
            <SubflowField
              label="Teardown"
              clearable
              value={plan.teardown}
              onChange={(teardown) => set({ teardown })}
            />
          </SimpleGrid>
          {plan.setup && (
            <Checkbox
              label="Start the rest with the setup's sign-in"
              {...flag('shareSignIn', true)}
            />
          )}
        </Section>
      </div>
      <div>
        <Section title="Schedule">
          <ScheduleFields schedule={plan.schedule} onChange={(schedule) => set({ schedule })} />
        </Section>
        <Section title="Where" about="Each test runs in every combination of these.">
          <Checkbox.Group
            size="xs"
            label="Engines"
            description="For web tests. An Android test runs on a device."
            value={engines}
            onChange={(chosen) => set({ engines: unlessEmpty(chosen) })}
          >
            <Group mt={4}>
              {[...new Set([...offered.map(({ engine }) => engine), ...engines])].map((engine) => (
                <Checkbox
                  key={engine}
                  size="xs"
                  value={engine}
                  label={offered.find((one) => one.engine === engine)?.name ?? engine}
                />
              ))}
            </Group>
          </Checkbox.Group>
          <SimpleGrid cols={2} spacing="xs">
            <TagsInput
              size="xs"
              label="Viewports"
              placeholder={plan.viewports ? undefined : "Each test's own"}
              data={Object.keys(viewportPresets)}
              renderOption={({ option: { value } }) => `${viewportPresets[value]} · ${value}`}
              value={plan.viewports ?? []}
              onChange={(chosen) => set({ viewports: unlessEmpty(chosen) })}
            />
            <MultiSelect
              size="xs"
              label="Devices"
              placeholder={plan.devices ? undefined : 'Besides the viewports'}
              searchable
              data={deviceNames}
              renderOption={renderDevice}
              value={plan.devices ?? []}
              onChange={(chosen) => set({ devices: unlessEmpty(chosen) })}
            />
            <MultiSelect
              size="xs"
              label="Environments"
              placeholder={plan.environments ? undefined : 'None'}
              nothingFoundMessage="Add one under Settings"
              data={[...new Set([...environments, ...(plan.environments ?? [])])]}
              value={plan.environments ?? []}
              onChange={(chosen) => set({ environments: unlessEmpty(chosen) })}
            />
          </SimpleGrid>
          <PhoneField value={plan.phoneId} onChange={(phoneId) => set({ phoneId })} />
          <FoldedEmulation
            withoutDevice
            fallback="Each test's own"
            value={plan.emulation}
            onChange={(emulation) => set({ emulation })}
          />
        </Section>
        <Section title="How">
          <SimpleGrid cols={2} spacing="xs">
            <TextInput
              label="Base URL"
              placeholder="The environment's, else the test's"
              {...text('baseUrl')}
            />
            <RetriesField value={plan.retries} onChange={(retries) => set({ retries })} />
            <VisualModeField value={plan} onChange={set} />
            <TextInput label="Branch" placeholder="The default branch" {...text('branch')} />
          </SimpleGrid>
          <Checkbox label="Stop at the first failure" {...flag('failFast', false)} />
          <Checkbox label="Fail on warnings" {...flag('failOnWarnings', false)} />
          <Checkbox label="Heal missing targets" {...flag('heal', true)} />
          <Checkbox label="Ask a model when healing is unsure" {...flag('aiHeal', false)} />
          <Checkbox label="Record a video" {...flag('recordVideo', true)} />
          <Checkbox label="Record a trace" {...flag('recordTrace', false)} />
          <PairsField
            label="Variables"
            description="Over those of the tests and the environments."
            value={plan.envVars}
            onChange={(envVars) => set({ envVars })}
          />
          <PairsField
            label="Runner labels"
            description="Only a runner that has all of these takes its runs."
            value={plan.labels}
            onChange={(labels) => set({ labels })}
          />
        </Section>
      </div>
    </SimpleGrid>
  );
}
