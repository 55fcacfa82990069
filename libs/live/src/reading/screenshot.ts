import { facet, type UiElement } from '@matinee/replay';
import type { Target } from '@matinee/steps';
import type { LiveDriver } from '../live-driver.ts';

/** In Base64, a picture has to fit into one message of 1 MB. */
const maxBytes = 700_000;

async function elementShot(driver: LiveDriver, target: Target): Promise<Buffer> {
  const shown = async (): Promise<UiElement> => {
    const found = await driver.find(target);
    const [element] = found.state === 'found' ? found.visible : [];
    if (!element) throw new Error("The element doesn't show");
    return element;
  };
  await driver.actions.scrollIntoView(await shown());
  const shot = await facet(driver, 'capture').shoot((await shown()).box);
  if (!shot) throw new Error('The page is being replaced');
  return shot.png;
}

/** The viewport, the whole page or one element, as a JPEG. */
export async function screenshotOf(
  driver: LiveDriver,
  { target, fullPage }: { target?: Target; fullPage?: boolean },
): Promise<Buffer> {
  await driver.cover?.ready();
  const taken =
    target === undefined
      ? await driver.screenshot({ format: 'jpeg', fullPage })
      : await elementShot(driver, target);
  if (target === undefined && taken.length <= maxBytes) return taken;
  const { default: sharp } = await import('sharp');
  for (let side = 8000; ; side = Math.round(side / 2)) {
    const fitted = sharp(taken).resize(side, side, { fit: 'inside', withoutEnlargement: true });
    const jpeg = await fitted.jpeg().toBuffer();
    if (jpeg.length <= maxBytes) return jpeg;
  }
}
