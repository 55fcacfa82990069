import type { ComponentProps } from 'react';

/** For a file input, so that a file can be chosen again once it is mended. */
export const forgetful: ComponentProps<'input'> = {
  onClick({ currentTarget }) {
    currentTarget.value = '';
  },
};
