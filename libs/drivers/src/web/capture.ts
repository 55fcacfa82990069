import type { Box, Capture, CaptureArea, Shot } from '@matinee/replay';
import pTimeout from 'p-timeout';
import { causeOf, ignore, isDocumentGone, unlessInterrupted } from '../base/errors.ts';
import { probeElementOf } from './finding.ts';
import type { WebSession } from './session.ts';
import type { World } from './world.ts';

const screenshotMs = 20_000;
const releaseMs = 2000;
const maxPixels = 40_000_000;

const whole = ({ x, y, width, height }: Box): Box => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.max(1, Math.round(width)),
  height: Math.max(1, Math.round(height)),
});

async function shoot({ tab }: WebSession, area: CaptureArea): Promise<Shot> {
  const { page: pageSize, ...view } = await (await tab.mainWorld()).call('viewport');
  const take = (options: { fullPage?: boolean; clip?: Box }): Promise<Buffer> =>
    tab.screenshot({ ...options, format: 'png', exact: true, timeoutMs: screenshotMs });
  if (area === 'viewport') return { png: await take({}), origin: { x: 0, y: 0 } };

  const { x, y, width, height } = whole(
    area === 'page' ? { x: -view.x, y: -view.y, ...pageSize } : area,
  );
  if (width * height > maxPixels)
    throw new Error(
      `${width}×${height} is more than the limit of ${maxPixels / 1e6} million pixels`,
    );
  if (area === 'page') return { png: await take({ fullPage: true }), origin: { x, y } };
  if (x >= 0 && y >= 0 && x + width <= view.width && y + height <= view.height)
    return { png: await take({ clip: { x, y, width, height } }), origin: { x, y } };
  const clip = whole({ x: x + view.x, y: y + view.y, width, height });
  const origin = { x: Math.max(x, -view.x), y: Math.max(y, -view.y) };
  return { png: await take({ fullPage: true, clip }), origin };
}

/** `openRequest` says what the current tab is still loading, where the engine can tell. */
export function captureOf(
  session: WebSession,
  openRequest: () => string | undefined = ignore,
): Capture {
  const held = new Set<World>();

  async function holdIn(world: World, beyondViewport: boolean): Promise<string | undefined> {
    held.add(world);
    const { loading, frames } = await world.call('holdStill', beyondViewport);
    const inFrames = frames.map((ref) =>
      unlessInterrupted(
        world.tab.worldIn(world, ref).then((inner) => holdIn(inner, false)),
        ignore,
      ),
    );
    return [loading, ...(await Promise.all(inFrames))].find(Boolean);
  }

  return {
    platform: { os: process.platform, device: '' },
    async hold(area) {
      const { tab } = session;
      const loading = await unlessInterrupted(
        tab.mainWorld().then((world) => holdIn(world, area !== 'viewport')),
        (reason) => reason,
      );
      return loading ?? openRequest();
    },
    scrollThrough: () =>
      unlessInterrupted(
        session.tab.mainWorld().then((world) => world.call('scrollThrough')),
        ignore,
      ),
    async hide(elements) {
      const hidings = elements.map(async (element) => {
        const { world, ref } = probeElementOf(session.tab, element);
        held.add(world);
        await world.call('hide', ref);
      });
      await unlessInterrupted(Promise.all(hidings), ignore);
    },
    paneThatCuts(subject) {
      const ask = async (): Promise<string | undefined> => {
        if (subject === 'page') return (await session.tab.mainWorld()).call('paneThatCuts', null);
        const { world, ref } = probeElementOf(session.tab, subject);
        return world.call('paneThatCuts', ref);
      };
      return unlessInterrupted(ask(), ignore);
    },
    shoot: (area) =>
      unlessInterrupted(shoot(session, area), ignore).catch((error: unknown) => {
        if (isDocumentGone(error)) return undefined;
        throw new Error(causeOf(error), { cause: error });
      }),
    async release() {
      const released = Promise.allSettled([...held].map((world) => world.call('letGo')));
      held.clear();
      await pTimeout(released, { milliseconds: releaseMs, message: false });
    },
    async namesAt(boxes) {
      const names = await (await session.tab.mainWorld()).call('namesAt', boxes);
      return names.map((name) => name ?? undefined);
    },
  };
}
