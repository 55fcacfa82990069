import { Badge, Table, Text } from '@mantine/core';
import { artifactNames, type CapturedTraffic } from '@matinee/results';
import { anyList, jsonCodec, outlineOf } from '@matinee/steps';
import type { ReactElement } from 'react';
import type { Run } from '../runs/queries.ts';
import { ArtifactText } from '../runs/report/artifact-text.tsx';
import { Muted } from '../shared/text.tsx';
import { formatBytes } from '../shared/units.tsx';
import { LogText } from './device-log.tsx';

const trafficCodec = jsonCodec('capture', outlineOf<CapturedTraffic>({ entries: anyList }));

export function RunDeviceLog({ run }: { run: Run }): ReactElement {
  return (
    <ArtifactText run={run} name={artifactNames.deviceLog} none="No log was kept.">
      {(text) => <LogText text={text} />}
    </ArtifactText>
  );
}

function Requests({ traffic: { entries, dropped } }: { traffic: CapturedTraffic }): ReactElement {
  if (entries.length === 0) return <Muted>The device made no request through its proxy.</Muted>;
  return (
    <Table aria-label="Traffic" verticalSpacing={4} fz={12}>
      {dropped > 0 && <Table.Caption>{dropped} earlier ones were not kept.</Table.Caption>}
      <Table.Thead>
        <Table.Tr>
          {['Status', 'Method', 'Address', 'Sent', 'Received'].map((title) => (
            <Table.Th key={title}>{title}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {entries.map(({ status, method, url, failure, rule, sentBytes, receivedBytes }, index) => (
          <Table.Tr key={index}>
            <Table.Td c={failure || (status ?? 0) >= 400 ? 'var(--mantine-color-red-text)' : ''}>
              {status ?? '---'}
            </Table.Td>
            <Table.Td>{method}</Table.Td>
            <Table.Td style={{ overflowWrap: 'anywhere' }}>
              {url}
              {rule && (
                <Badge color="gray" size="sm" ml="xs">
                  {rule}
                </Badge>
              )}
              {failure && (
                <Text inherit c="dimmed">
                  {failure}
                </Text>
              )}
            </Table.Td>
            <Table.Td>{formatBytes(sentBytes)}</Table.Td>
            <Table.Td>{formatBytes(receivedBytes)}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function RunTraffic({ run }: { run: Run }): ReactElement {
  return (
    <ArtifactText
      run={run}
      name={artifactNames.traffic}
      none="No traffic was captured, or it is past its retention. “Run with options” has the switch."
    >
      {(text) => <Requests traffic={trafficCodec.decode(text)} />}
    </ArtifactText>
  );
}
