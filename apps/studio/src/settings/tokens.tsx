import { Badge, Group } from '@mantine/core';
import { useQuery, useSuspenseQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { api, meQuery, withId } from '../shared/api.ts';
import { listQuery } from '../shared/lists.ts';
import { TimeAgo } from '../shared/units.tsx';
import { AddButton, DeleteButton } from './controls.tsx';
import { NewToken, roles } from './new-token.tsx';
import { Section, SettingsTable } from './section.tsx';

const tokensQuery = listQuery('/api/v1/tokens', 'tokens');

function TokenList(): ReactElement {
  const { global } = useSuspenseQuery(meQuery).data;
  const query = useQuery(tokensQuery);
  const expiry = (time: string | null): ReactElement | string => {
    if (time === null) return 'Never';
    const hasPassed = Date.parse(time) <= query.dataUpdatedAt;
    return hasPassed ? <Badge color="red">Expired</Badge> : <TimeAgo time={time} />;
  };
  return (
    <SettingsTable
      section="tokens"
      query={query}
      whenEmpty="Make one for your CI, or for a runner on another machine."
      columns={[
        {
          title: 'Role',
          width: 230,
          cell: ({ role, shared }) => (
            <Group gap="xs">
              {roles[role].label}
              {shared && <Badge color="gray">Every namespace</Badge>}
            </Group>
          ),
        },
        { title: 'Expires', width: 140, cell: ({ expiresAt }) => expiry(expiresAt) },
        { title: 'Made', width: 140, cell: ({ createdAt }) => <TimeAgo time={createdAt} /> },
      ]}
      actions={({ id, name, shared }) =>
        (global || !shared) && (
          <DeleteButton
            verb="Revoke"
            name={name}
            consequence="Whatever uses this token, or signed in with it, loses access at once."
            changes="/api/v1/tokens"
            submit={() => api.DELETE('/api/v1/tokens/{id}', withId(id))}
          />
        )
      }
    />
  );
}

export function Tokens(): ReactElement {
  return (
    <Section
      name="tokens"
      about="They let the command line, your CI and runners reach this namespace. People can sign in with one too."
      action={<AddButton label="New token" dialog={NewToken} />}
    >
      <TokenList />
    </Section>
  );
}
