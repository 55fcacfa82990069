import { Alert, Button, Group, Loader, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { AppWindow, RotateCcw, Smartphone, X } from 'lucide-react';
import { type ReactElement, Suspense, use } from 'react';
import { Browser } from '../../live/browser.tsx';
import { useLive } from '../../live/session.ts';
import { SmallButton } from '../../shared/controls.tsx';
import { environmentsQuery } from '../../shared/lists.ts';
import { NoRunnerNotice } from '../../shared/no-runner.tsx';
import { EmptyState, Loading } from '../../shared/page.tsx';
import { PlatformContext } from '../../steps/page-context.ts';
import { EnvironmentField } from '../run-fields.tsx';
import type { Place, LivePreview } from './live-preview.ts';
import classes from './editor.module.css';

interface PreviewPaneProps {
  preview: LivePreview;
  /** The step that is open. */
  place?: Place;
}

const wordsFor = (place?: Place): string =>
  place
    ? `up to step ${place.index + 1}${place.phase === 'steps' ? '' : ` of “${place.phase}”`}`
    : 'all steps';

function OpenBrowser({
  sessionId,
  preview,
  place,
}: PreviewPaneProps & { sessionId: string }): ReactElement {
  const live = useLive(sessionId);
  const { picking, setPicking, isBusy } = preview;
  const tools = (
    <Group gap={6} ml={4} wrap="nowrap" flex="none">
      {isBusy ? (
        <Group gap={8} px="xs" role="status" wrap="nowrap">
          <Loader size={14} />
          <Text size="xs">Replaying…</Text>
        </Group>
      ) : (
        <SmallButton icon={RotateCcw} onClick={() => preview.replayTo(place)}>
          Replay {wordsFor(place)}
        </SmallButton>
      )}
      <SmallButton
        variant="subtle"
        color="gray"
        aria-label={live.session.platform === 'android' ? 'Close the device' : 'Close the browser'}
        icon={X}
        onClick={preview.stop}
      >
        Close
      </SmallButton>
    </Group>
  );
  return (
    <Browser
      live={live}
      tools={tools}
      onPick={
        picking &&
        ((picked) => {
          if (picked) picking.take(picked);
          setPicking(undefined);
        })
      }
    />
  );
}

function OpenPreviewOffer({ preview, place }: PreviewPaneProps): ReactElement {
  const environments = useQuery(environmentsQuery).data ?? [];
  const isPhone = use(PlatformContext) === 'android';
  return (
    <div className={classes.idle}>
      <NoRunnerNotice />
      <EmptyState
        icon={isPhone ? Smartphone : AppWindow}
        title={isPhone ? 'Try it on a device' : 'Try it in a live browser'}
        text={`It replays ${wordsFor(place)}. Then you can see how many elements a target matches, pick one on the screen, and test a single step.`}
      >
        <Stack gap="sm" ta="left">
          {environments.length > 0 && (
            <EnvironmentField value={preview.environment} onChange={preview.setEnvironment} />
          )}
          <Button
            variant="default"
            loading={preview.isBusy}
            onClick={() => preview.replayTo(place)}
          >
            {isPhone ? 'Open a device' : 'Open a browser'}
          </Button>
        </Stack>
      </EmptyState>
    </div>
  );
}

/** The pane beside the steps: the live browser, or the offer of one. */
export function PreviewPane(props: PreviewPaneProps): ReactElement {
  const { sessionId, error } = props.preview;
  return (
    <div className={classes.pane}>
      {error && (
        <Alert color="red" radius={0} py="xs" flex="none">
          {error}
        </Alert>
      )}
      {sessionId === undefined ? (
        <OpenPreviewOffer {...props} />
      ) : (
        <Suspense fallback={<Loading />}>
          <OpenBrowser key={sessionId} sessionId={sessionId} {...props} />
        </Suspense>
      )}
    </div>
  );
}
