import { Accordion, Text } from '@mantine/core';
import { describeEmulation } from '@matinee/steps';
import type { ComponentProps, ReactElement } from 'react';
import { EmulationFields } from './emulation-fields.tsx';

/** For forms where most people leave these alone. */
export function FoldedEmulation(props: ComponentProps<typeof EmulationFields>): ReactElement {
  return (
    <Accordion variant="contained" chevronPosition="left" keepMounted={false}>
      <Accordion.Item value="emulation">
        <Accordion.Control styles={{ label: { paddingBlock: 6 } }}>
          <Text span size="xs" fw={500}>
            {props.withoutDevice ? 'Place and time' : 'Device, place and time'}
          </Text>{' '}
          <Text span size="xs" c="dimmed">
            {describeEmulation(props.value)}
          </Text>
        </Accordion.Control>
        <Accordion.Panel>
          <EmulationFields {...props} />
        </Accordion.Panel>
      </Accordion.Item>
    </Accordion>
  );
}
