// WebKit gives the focus to each frame that WebDriver switches to, so keys would follow a mere look.
import { agentGlobal, probeGlobal } from '@matinee/probe';
import { Interrupted } from '../../base/errors.ts';
import type { WebDriverClient } from './client.ts';
import type { FrameWorld } from './world.ts';

const indexOf = `const indexOf = (frame) =>
  Array.from({ length: window.length }, (_, index) => window[index]).indexOf(frame.contentWindow);`;

const findFrame = `${indexOf}
const frame = window.${probeGlobal}?.elementOf?.(arguments[0]);
const isInert = frame?.hasAttribute('sandbox') && !frame.sandbox.contains('allow-scripts');
return frame && { frame, index: indexOf(frame), isInert };`;

/** Gives the index of the frame that has the focus, or null if the document itself has it. */
const findFocus = `${indexOf}
window.${agentGlobal}?.settleFocus?.();
let active = document.activeElement;
while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
if (active?.contentWindow) return indexOf(active);
window.${agentGlobal}?.lendFocus?.();
return null;`;

const giveFocus = 'arguments[0].reduce((outer, index) => outer?.[index], top)?.focus()';

const lineOf = (world: FrameWorld): FrameWorld[] =>
  world.host ? [...lineOf(world.host.world), world] : [];

/** The way from the top to the window that has the focus. Only frames know of those inside them. */
async function focusPath(client: WebDriverClient, { tab }: FrameWorld): Promise<number[]> {
  const index = await client.execute<number | null>(findFocus);
  if (index === null) return [];
  const known = lineOf(tab.lastFocused ?? tab.top).map((world) => world.index);
  return known[0] === index ? known : [index];
}

/** Makes a frame the one that commands go to. With `takesFocus`, WebKit is left to focus it. */
export async function enterFrame(
  client: WebDriverClient,
  world: FrameWorld,
  takesFocus = false,
): Promise<void> {
  const { browser, top } = world.tab;
  if (browser.frame === world && !takesFocus) return;
  if (browser.frame !== top) await client.post('/frame', { id: null });
  browser.frame = top;
  if (world === top) return;
  const path = browser.isWebKit && !takesFocus ? await focusPath(client, world) : undefined;
  browser.frame = undefined;
  try {
    for (const inner of lineOf(world)) {
      const found = await client.execute<{
        frame: unknown;
        index: number;
        isInert: boolean;
      } | null>(findFrame, inner.host?.ref);
      if (!found) throw new Interrupted('its frame has gone');
      // Elsewhere, our own timers and listeners don't run there either.
      if (found.isInert && !browser.isWebKit)
        throw browser.session.lacking('isolated world', 'A frame that runs no scripts');
      inner.index = found.index;
      await client.post('/frame', { id: found.frame });
    }
    browser.frame = world;
  } finally {
    if (path) await client.execute(giveFocus, path);
  }
}
