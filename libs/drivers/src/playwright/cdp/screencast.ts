import type { Screencast } from '@matinee/replay';
import type { CDPSession } from 'playwright-core';
import { ignore } from '../../web/errors.ts';
import type { Session } from '../session.ts';
import type { CdpTab } from './tab.ts';

type Start = Parameters<Screencast['start']>;

interface Painted {
  data: string;
  sessionId: number;
  metadata: { timestamp?: number; deviceWidth: number; deviceHeight: number };
}

async function cast(
  cdp: CDPSession,
  ...[{ maxFps, quality = 70 }, onFrame]: Start
): Promise<() => void> {
  let timer: NodeJS.Timeout | undefined;
  const intervalMs = 1000 / maxFps;
  let dueAt = 0;
  function onPainted({ data, sessionId, metadata }: Painted): void {
    // The browser encodes no more until this frame is acknowledged, which caps the rate. The times
    // are on a grid, so encoding doesn't add to the interval and a frame after a pause isn't held.
    const now = performance.now();
    dueAt = Math.max(dueAt + intervalMs, now - intervalMs);
    timer = setTimeout(
      () => void cdp.send('Page.screencastFrameAck', { sessionId }).catch(ignore),
      Math.max(0, dueAt - now),
    );
    const { timestamp, deviceWidth: width, deviceHeight: height } = metadata;
    onFrame({
      jpeg: Buffer.from(data, 'base64'),
      at: timestamp ? timestamp * 1000 : Date.now(),
      width,
      height,
    });
  }
  cdp.on('Page.screencastFrame', onPainted);
  await cdp
    .send('Page.startScreencast', {
      format: 'jpeg',
      quality,
      maxFramesInFlight: 1,
      sendLastFrame: true,
    })
    .catch(ignore);
  return () => {
    clearTimeout(timer);
    cdp.off('Page.screencastFrame', onPainted);
    // Not awaited, since a page that hangs never answers.
    void cdp.send('Page.stopScreencast').catch(ignore);
  };
}

export function screencastOf(session: Session<CdpTab>): Screencast {
  return {
    async start(options, onFrame) {
      let shown: CdpTab | undefined;
      let casting: Promise<(() => void) | undefined> | undefined;
      function follow(): void {
        const { tab } = session;
        if (tab === shown) return;
        shown = tab;
        void casting?.then((stop) => stop?.());
        casting = tab
          .mainWorld()
          .then(({ cdp }) => cast(cdp, options, onFrame))
          .catch(ignore);
      }
      const stopFollowing = session.changes.add(follow);
      follow();
      await casting;
      return async () => {
        stopFollowing();
        void casting?.then((stop) => stop?.());
      };
    },
  };
}
