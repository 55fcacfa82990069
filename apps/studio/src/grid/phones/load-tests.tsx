import { ActionIcon, Button, Group, NumberInput, Stack, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, withId } from '../../shared/api.ts';
import { inputsOf, submitting } from '../../shared/forms.ts';
import { listQuery } from '../../shared/lists.ts';
import { Caption, Muted } from '../../shared/text.tsx';
import { type Phone, usePhoneChange } from './queries.ts';

const blank = { name: '', url: '', users: 10, seconds: 30 };

function NewLoadTest(): ReactElement {
  const [fields, setFields] = useState(blank);
  const change = (part: Partial<typeof blank>): void => setFields({ ...fields, ...part });
  const { text } = inputsOf(fields, change);
  const save = usePhoneChange(async ({ url, ...rest }: typeof blank) => {
    await api.POST('/api/v1/companion/load-tests', { body: { ...rest, request: { url } } });
    setFields(blank);
  }, "The load test wasn't saved");
  return (
    <form onSubmit={submitting(() => save.mutate(fields))}>
      <TextInput
        label="Address"
        description="As the phone reaches it: its 127.0.0.1 is not your computer’s."
        type="url"
        required
        withAsterisk
        {...text('url')}
      />
      <Group align="end" gap="xs" mt="xs">
        <TextInput flex={1} label="Name" required withAsterisk {...text('name')} />
        {(['users', 'seconds'] as const).map((field) => (
          <NumberInput
            key={field}
            w={90}
            label={field === 'users' ? 'Users' : 'Seconds'}
            min={1}
            allowDecimal={false}
            value={fields[field]}
            onChange={(value) => change({ [field]: Number(value) })}
          />
        ))}
        <Button type="submit" variant="default" loading={save.isPending}>
          Save load test
        </Button>
      </Group>
    </form>
  );
}

export function LoadTests({ phone }: { phone: Phone }): ReactElement {
  const { data: tests = [] } = useQuery(listQuery('/api/v1/companion/load-tests', 'loadTests'));
  const run = usePhoneChange(
    (loadTestId: string) =>
      api.POST('/api/v1/companion/live/{id}/load', { ...withId(phone.id), body: { loadTestId } }),
    "It wasn't started",
  );
  const remove = usePhoneChange((id: string) =>
    api.DELETE('/api/v1/companion/load-tests/{id}', withId(id)),
  );
  return (
    <Stack gap="sm">
      <Muted>Its heat and battery allow {phone.maxUsers} users now.</Muted>
      {tests.map(({ id, name, method, url, users, seconds }) => (
        <Group key={id} gap="xs" wrap="nowrap">
          <Stack gap={0} flex={1} miw={0}>
            <Text size="sm" fw={500} truncate>
              {name}
            </Text>
            <Caption truncate>
              {method} {url} · {users} users for {seconds} s
            </Caption>
          </Stack>
          <Button
            size="xs"
            aria-label={`Run ${name}`}
            disabled={!phone.capabilities.includes('load') || run.isPending}
            onClick={() => run.mutate(id)}
          >
            Run
          </Button>
          <ActionIcon aria-label={`Delete ${name}`} onClick={() => remove.mutate(id)}>
            <Trash2 size={16} />
          </ActionIcon>
        </Group>
      ))}
      <NewLoadTest />
    </Stack>
  );
}
