import {
  Alert,
  Badge,
  Button,
  Container,
  Group,
  NumberInput,
  Paper,
  PasswordInput,
  Radio,
  SimpleGrid,
  Stack,
  TextInput,
  Title,
} from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import logo from '../frame/logo.svg';
import { Meter, runnerStates } from '../grid/meter.tsx';
import { inputsOf, submitting } from '../shared/forms.ts';
import { Caption } from '../shared/text.tsx';
import { EngineList } from './engine-list.tsx';
import { HoursField } from './hours-field.tsx';
import { callRunner, type RunnerSettings, type RunnerState } from './runner-api.ts';

function Activity({ status: { busy, offer } }: RunnerState): ReactElement | undefined {
  if (!offer) return undefined;
  if (Object.keys(offer.engineSlots).length === 0)
    return (
      <Alert color="orange">This machine has no browser that starts. Install one below.</Alert>
    );
  const meters = [
    { label: 'Slots in use', share: busy / offer.slots, text: `${busy} of ${offer.slots}` },
    { label: 'CPU', share: offer.cpu, warns: true },
    { label: 'Memory', share: offer.memory, warns: true },
  ];
  return (
    <SimpleGrid cols={3}>
      {meters.map((meter) => (
        <div key={meter.label}>
          <Caption>{meter.label}</Caption>
          <Meter {...meter} />
        </div>
      ))}
    </SimpleGrid>
  );
}

function Form({ settings: { hasToken, ...stored }, status }: RunnerState): ReactElement {
  const client = useQueryClient();
  const [settings, setSettings] = useState<RunnerSettings>({ ...stored, token: '' });
  const set = (change: Partial<RunnerSettings>): void => setSettings({ ...settings, ...change });
  const { text } = inputsOf(settings, set);
  const disabled = status.state !== 'disconnected';
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      if (!disabled && settings.hours === '')
        throw new Error('Paint the hours in which this machine is available.');
      return disabled ? callRunner('DELETE') : callRunner('PUT', settings);
    },
    onSuccess(state) {
      client.setQueryData(['node'], state);
      set({ token: '' });
    },
  });
  const problem = error?.message ?? status.problem;

  return (
    <Paper component="form" withBorder p="lg" onSubmit={submitting(() => mutate())}>
      <Stack>
        <SimpleGrid cols={2}>
          <TextInput
            label="Server address"
            placeholder="https://matinee.example.com"
            required
            readOnly={disabled}
            {...text('url')}
          />
          <PasswordInput
            label="Runner token"
            placeholder={hasToken ? 'Stored on this machine' : "From the studio's Settings"}
            required={!hasToken}
            readOnly={disabled}
            visibilityToggleButtonProps={{ 'aria-label': 'Show the token' }}
            {...text('token')}
          />
          <TextInput label="Name" readOnly={disabled} {...text('name')} />
          <TextInput
            label="Labels"
            placeholder="region=eu, team=qa"
            readOnly={disabled}
            {...text('labels')}
          />
        </SimpleGrid>
        <Radio.Group
          label="This machine is"
          readOnly={disabled}
          value={String(settings.isPrivate)}
          onChange={(choice) => set({ isPrivate: choice === 'true' })}
        >
          <SimpleGrid cols={2} mt={6}>
            <Radio
              value="true"
              label="Private"
              description="Someone's own. It is given no secret or sign-in."
            />
            <Radio
              value="false"
              label="Dedicated"
              description="A test machine. It takes every kind of job."
            />
          </SimpleGrid>
        </Radio.Group>
        <NumberInput
          label="Most browsers at once"
          description="With 0, it follows the machine's size and how busy it is."
          min={0}
          max={1000}
          allowDecimal={false}
          hideControls
          readOnly={disabled}
          value={settings.maxSlots}
          onChange={(count) => set({ maxSlots: Number(count) })}
        />
        <HoursField
          value={settings.hours}
          disabled={disabled}
          onChange={(hours) => set({ hours })}
        />
        {problem && <Alert color="red">{problem}</Alert>}
        <Button
          type="submit"
          w="fit-content"
          variant={disabled ? 'default' : 'filled'}
          loading={isPending}
          disabled={status.state === 'draining'}
        >
          {disabled ? 'Disconnect' : 'Connect'}
        </Button>
      </Stack>
    </Paper>
  );
}

/** The page of `matinee runner --console`, which lends this machine to a grid. */
export function RunnerConsole(): ReactElement {
  const { data, error } = useQuery({
    queryKey: ['node'],
    queryFn: () => callRunner('GET'),
    refetchInterval: 1000,
  });
  const state = error ? undefined : runnerStates[data?.status.state ?? ''];
  return (
    <Container component="main" size={720} py="xl">
      <Stack>
        <Group gap="sm">
          <img src={logo} alt="" width={32} height={32} />
          <Title order={1} size="h3" mr="auto">
            Runner Console
          </Title>
          <Badge role="status" size="lg" color={state?.colour ?? 'gray'}>
            {state?.label ?? 'Not connected'}
          </Badge>
        </Group>
        {error && <Alert color="red">{error.message}</Alert>}
        {data && !error && <Activity {...data} />}
        {data && <Form {...data} />}
        {data && !error && <EngineList {...data} />}
      </Stack>
    </Container>
  );
}
