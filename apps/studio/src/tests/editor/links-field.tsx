import { ActionIcon, Button, Group, Stack, TextInput } from '@mantine/core';
import type { Test } from '@matinee/steps';
import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { FieldGroup } from '../../steps/fields/collections.tsx';
import { type FieldProps, withField } from '../../steps/fields/field.ts';

type Links = NonNullable<Test['links']>;

export function LinksField({ value = [], onChange, ...field }: FieldProps<Links>): ReactElement {
  const change = (links: Links): void => onChange(links.length > 0 ? links : undefined);
  return (
    <FieldGroup {...field}>
      <Stack gap={4} align="flex-start">
        {value.map((link, index) => (
          <Group key={index} gap={4} wrap="nowrap" w="100%">
            <TextInput
              size="xs"
              flex="3 1 0"
              aria-label={`Address ${index + 1}`}
              placeholder="https://"
              value={link.url}
              onChange={(event) =>
                change(value.with(index, { ...link, url: event.currentTarget.value.trim() }))
              }
            />
            <TextInput
              size="xs"
              flex="2 1 0"
              aria-label={`Title ${index + 1}`}
              placeholder="Title"
              value={link.title ?? ''}
              onChange={(event) =>
                change(
                  value.with(
                    index,
                    withField(link, 'title', event.currentTarget.value || undefined),
                  ),
                )
              }
            />
            <ActionIcon
              aria-label={`Remove link ${index + 1}`}
              onClick={() => change(value.toSpliced(index, 1))}
            >
              <X size={14} />
            </ActionIcon>
          </Group>
        ))}
        <Button
          size="compact-xs"
          variant="subtle"
          leftSection={<Plus size={13} />}
          onClick={() => change([...value, { url: '' }])}
        >
          Add a link
        </Button>
      </Stack>
    </FieldGroup>
  );
}
