import { Autocomplete, type AutocompleteProps, Combobox } from '@mantine/core';
import type { ReactElement } from 'react';

export const viewportPresets: Record<string, string> = {
  '1280x720': 'Laptop',
  '1440x900': 'Large laptop',
  '1920x1080': 'Desktop',
  '820x1180': 'Tablet',
  '390x844': 'Phone',
};

export function ViewportField(props: AutocompleteProps): ReactElement {
  return (
    <Autocomplete
      label="Viewport"
      rightSection={<Combobox.Chevron />}
      rightSectionPointerEvents="none"
      data={Object.keys(viewportPresets)}
      filter={({ options }) => options}
      renderOption={({ option: { value } }) => `${viewportPresets[value]} · ${value}`}
      {...props}
    />
  );
}
