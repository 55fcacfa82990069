import { SegmentedControl } from '@mantine/core';
import type { Platform } from '@matinee/steps';
import type { ReactElement } from 'react';

interface PlatformSwitchProps {
  value: Platform;
  onChange: (value: Platform) => void;
  size?: 'xs';
}

export function PlatformSwitch(props: PlatformSwitchProps): ReactElement {
  return (
    <SegmentedControl<Platform>
      w="fit-content"
      aria-label="Platform"
      data={[
        { value: 'web', label: 'Web' },
        { value: 'android', label: 'Android' },
      ]}
      {...props}
    />
  );
}
