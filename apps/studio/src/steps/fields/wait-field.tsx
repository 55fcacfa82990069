import { Input, SegmentedControl } from '@mantine/core';
import type { StepOf } from '@matinee/steps';
import type { ReactElement } from 'react';

type Wait = StepOf<'wait'>;

/** A `wait` has `ms` or `until`, never both, so choosing one takes the other away. */
export function WaitField({
  step,
  onChange,
}: {
  step: Wait;
  onChange: (step: Wait) => void;
}): ReactElement {
  const { ms = 1000, until, ...rest } = step;
  return (
    <>
      <SegmentedControl
        size="xs"
        aria-label="How long to wait"
        data={[
          { value: 'time', label: 'For a fixed time' },
          { value: 'settled', label: 'Until the page has settled' },
        ]}
        value={until ?? 'time'}
        onChange={(way) =>
          onChange(way === 'time' ? { ...rest, ms } : { ...rest, until: 'settled' })
        }
      />
      {until && (
        <Input.Description size="xs">
          Until the requests and short timers that earlier steps set off have ended.
        </Input.Description>
      )}
    </>
  );
}
