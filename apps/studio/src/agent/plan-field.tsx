import { MultiSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { OptionalValue } from '../shared/forms.ts';
import { foldersOf, isTest, markdownQuery } from './queries.ts';

/** The Markdown tests of a plan. A namespace that has none doesn't show it. */
export function MarkdownField({
  value = [],
  onChange,
}: OptionalValue<string[]>): ReactElement | undefined {
  const paths = (useQuery(markdownQuery).data ?? []).map(({ path }) => path).filter(isTest);
  if (paths.length + value.length === 0) return undefined;
  return (
    <MultiSelect
      size="xs"
      label="Markdown tests"
      description="Each file or folder is one run, with its own setup and teardown. / is all of them."
      searchable
      data={[...new Set(['/', ...paths.flatMap((path) => [...foldersOf(path), path]), ...value])]}
      value={value}
      onChange={(chosen) => onChange(chosen.length > 0 ? chosen : undefined)}
    />
  );
}
