import { Checkbox, Group, NativeSelect, TextInput } from '@mantine/core';
import type { DialogAnswer } from '@matinee/steps';
import type { ReactElement } from 'react';
import { Rows } from './collections.tsx';
import { type FieldProps, withField } from './field.ts';

export const blankAnswer: DialogAnswer = { accept: true };

/** A row for each dialog that a step raises. One answer is stored without a list around it. */
export function DialogField({
  value = [],
  onChange,
  ...field
}: FieldProps<DialogAnswer | DialogAnswer[]>): ReactElement {
  const answers = [value].flat();
  const change = (next: DialogAnswer[]): void => onChange(next.length > 1 ? next : next[0]);
  const rows = answers.map((answer, index) => {
    // An answer that is only `optional` accepts, and needs to say so once it no longer is.
    const set = (name: keyof DialogAnswer, part: unknown): void =>
      change(answers.with(index, withField({ ...blankAnswer, ...answer }, name, part)));
    const number = index + 1;
    return (
      <Group key={index} gap={6} flex={1} wrap="nowrap">
        <NativeSelect
          size="xs"
          flex="none"
          aria-label={`Answer ${number}`}
          data={['Accept', 'Dismiss']}
          value={answer.accept === false ? 'Dismiss' : 'Accept'}
          onChange={(event) => set('accept', event.currentTarget.value === 'Accept')}
        />
        <TextInput
          size="xs"
          flex={1}
          aria-label={`Text for prompt ${number}`}
          placeholder="Prompt text"
          value={answer.text ?? ''}
          onChange={(event) => set('text', event.currentTarget.value || undefined)}
        />
        <Checkbox
          size="xs"
          label="Optional"
          aria-label={`Optional dialog ${number}`}
          checked={answer.optional ?? false}
          onChange={(event) => set('optional', event.currentTarget.checked || undefined)}
        />
      </Group>
    );
  });
  return (
    <Rows
      {...field}
      description="In the order that they open. The step fails if one doesn't, unless it is optional."
      rows={rows}
      onAdd={() => change([...answers, blankAnswer])}
      onRemove={(index) => change(answers.toSpliced(index, 1))}
    />
  );
}
