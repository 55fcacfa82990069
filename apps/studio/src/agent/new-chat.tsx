import { Stack, Text, Title } from '@mantine/core';
import { dataOf } from '@matinee/api-client';
import type { Platform } from '@matinee/steps';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import { namesAnApp } from '../android/launch-fields.tsx';
import { api, useCan } from '../shared/api.ts';
import { Muted } from '../shared/text.tsx';
import { AgentIsOff, AgentPage } from './agent-page.tsx';
import { Composer } from './composer.tsx';
import { featuresQuery } from './queries.ts';
import { TaskFields, type TaskSettings } from './task-fields.tsx';
import classes from './agent.module.css';

const examples: Record<Platform, string> = {
  web: 'On http://localhost:3000, sign in as Alice, and check that the page says “Welcome, Alice”. Save it as “Sign in”.',
  android:
    'Name the app below. Then, for example: sign in as Alice, and check that the screen says “Welcome, Alice”. Save it as “Sign in”.',
};

export function NewChat(): ReactElement {
  const navigate = useNavigate();
  const { write } = useCan();
  const [platform, setPlatform] = useState<Platform>('web');
  const [settings, setSettings] = useState<TaskSettings>({});
  const isOff = useQuery(featuresQuery).data?.agent.on === false;
  // A chat that names no app opens a browser.
  const lacksApp =
    platform === 'android' && !namesAnApp({ ...settings, app: settings.existingAppId });
  const start = async (message: string): Promise<void> => {
    const { id } = await dataOf(
      api.POST('/api/v1/agent/chats', { body: { ...settings, message } }),
    );
    await navigate({
      to: '/ui/agent/conversations/$conversationId',
      params: { conversationId: id },
    });
  };
  return (
    <AgentPage title="Agent">
      <div className={classes.scroller}>
        <Stack maw={680} mx="auto" mt={48}>
          <Title order={2} size="h3">
            What should it test?
          </Title>
          <Muted>
            The agent opens a browser or an Android app beside the chat, and records what you ask
            for as an ordinary test, which replays with no model. It stays on the sites, or in the
            app, that you name. Write a password as {'{{secret.NAME}}'}.
          </Muted>
          <AgentIsOff />
          {write ? (
            <>
              <Composer
                minRows={4}
                placeholder={examples[platform]}
                disabled={isOff || lacksApp}
                send={start}
              />
              <TaskFields
                platform={platform}
                onPlatformChange={setPlatform}
                value={settings}
                onChange={setSettings}
              />
            </>
          ) : (
            <Text size="sm">An editor or an admin can start a chat.</Text>
          )}
        </Stack>
      </div>
    </AgentPage>
  );
}
