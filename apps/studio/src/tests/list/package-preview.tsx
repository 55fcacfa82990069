import { Badge, Code, Group, Paper, Text } from '@mantine/core';
import type { Schemas } from '@matinee/api-client';
import { counted } from '@matinee/basics';
import type { ReactElement } from 'react';
import { Caption } from '../../shared/text.tsx';

export interface FoundPackage {
  file: File;
  contents: Schemas['ImportedPackage'];
}

const maxListed = 8;

/** What a package holds, and what its tests need that no package carries. */
export function PackagePreview({
  file,
  contents: { tests, fileCount, secrets },
}: FoundPackage): ReactElement {
  const unset = secrets.filter(({ isSet }) => !isSet);
  const signedIn = tests.filter(({ needsSignIn }) => needsSignIn);
  const isReady = unset.length + signedIn.length === 0;
  const need = { size: 'xs', mt: 'xs', fw: 500, c: 'var(--mantine-color-orange-text)' };
  return (
    <Paper
      withBorder
      p="sm"
      role="group"
      aria-label={file.name}
      style={{ overflowWrap: 'anywhere' }}
    >
      <Group gap="xs" wrap="nowrap" mb={4}>
        <Text size="sm" fw={600} truncate>
          {file.name}
        </Text>
        <Caption mr="auto" flex="none">
          {counted(tests.length, 'test')}, {counted(fileCount, 'file')}
        </Caption>
        <Badge color={isReady ? 'green' : 'orange'}>{isReady ? 'Complete' : 'Needs setup'}</Badge>
      </Group>
      {tests.slice(0, maxListed).map(({ folder, name }, index) => (
        <Text key={index} size="xs" truncate>
          <Text span inherit c="dimmed">
            {folder && `${folder.replaceAll('/', ' / ')} / `}
          </Text>
          {name}
        </Text>
      ))}
      {tests.length > maxListed && (
        <Caption>and {(tests.length - maxListed).toLocaleString('en')} more</Caption>
      )}
      {unset.length > 0 && (
        <Text {...need}>
          Before you run them, set these secrets under Settings:
          <br />
          {unset.map(({ name }) => (
            <Code key={name} mr={6}>
              {name}
            </Code>
          ))}
        </Text>
      )}
      {signedIn.length > 0 && (
        <Text {...need}>
          Choose a saved sign-in for {signedIn.map(({ name }) => `“${name}”`).join(', ')}.
        </Text>
      )}
    </Paper>
  );
}
