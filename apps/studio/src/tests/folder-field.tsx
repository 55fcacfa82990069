import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { groupsQuery } from './queries.ts';

export function FolderField(props: AutocompleteProps): ReactElement {
  const folders = useQuery(groupsQuery).data?.folders ?? [];
  return (
    <Autocomplete
      label="Folder"
      placeholder="None, or a path such as Shop/Checkout"
      maxLength={500}
      limit={50}
      openOnFocus={false}
      data={folders.map(({ name }) => name).filter(Boolean)}
      {...props}
    />
  );
}
