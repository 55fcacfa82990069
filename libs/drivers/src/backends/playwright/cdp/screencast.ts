import type { Screencast } from '@matinee/replay';
import type { CDPSession } from 'playwright-core';
import { causeOf, ignore } from '../../../base/errors.ts';
import type { Session } from '../session.ts';
import type { CdpTab } from './tab.ts';

type Start = Parameters<Screencast['start']>;

interface Painted {
  data: string;
  sessionId: number;
  metadata: {
    timestamp?: number;
    deviceWidth: number;
    deviceHeight: number;
    pageScaleFactor: number;
  };
}

export async function cast(
  cdp: Pick<CDPSession, 'send' | 'on' | 'off'>,
  ...[{ maxFps, quality = 70, maxSide, inexactTimes }, onFrame]: Start
): Promise<() => void> {
  const intervalMs = 1000 / maxFps;
  const options = {
    format: 'jpeg',
    quality,
    maxWidth: maxSide,
    maxHeight: maxSide,
    maxFramesInFlight: 1,
    sendLastFrame: true,
  } as const;
  // Not awaited, since a page that hangs never answers.
  const stop = (): void => void cdp.send('Page.stopScreencast').catch(ignore);
  let timer: NodeJS.Timeout | undefined;
  let dueAt = 0;
  let lastData: string | undefined;
  let isOver = false;

  async function start(): Promise<void> {
    try {
      await cdp.send('Page.startScreencast', options);
    } catch (error) {
      // The browser refuses while the tab moves to another process, as on its way to another site.
      if (!isOver && causeOf(error).includes('Not attached to an active page'))
        timer = setTimeout(() => void start(), intervalMs);
    }
  }

  function onPainted({ data, sessionId, metadata }: Painted): void {
    const acknowledge = (): unknown =>
      cdp.send('Page.screencastFrameAck', { sessionId }).catch(ignore);
    if (inexactTimes && data === lastData) return void acknowledge();
    lastData = data;
    // The browser encodes no more until this frame is acknowledged, which caps the rate. The times
    // are on a grid, so encoding doesn't add to the interval and a frame after a pause isn't held.
    const now = performance.now();
    dueAt = Math.max(dueAt + intervalMs, inexactTimes ? now + intervalMs : now - intervalMs);
    // Meanwhile it would still copy every frame that it paints. A new start sends the screen as it is then.
    if (inexactTimes) stop();
    clearTimeout(timer);
    const goOn: () => unknown = inexactTimes ? start : acknowledge;
    timer = setTimeout(goOn, Math.max(0, dueAt - now));
    const { timestamp, deviceWidth: width, deviceHeight: height } = metadata;
    onFrame({
      jpeg: Buffer.from(data, 'base64'),
      at: timestamp ? timestamp * 1000 : Date.now(),
      width,
      height,
      zoom: metadata.pageScaleFactor,
    });
  }
  cdp.on('Page.screencastFrame', onPainted);
  await start();
  return () => {
    isOver = true;
    clearTimeout(timer);
    cdp.off('Page.screencastFrame', onPainted);
    stop();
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
