import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type Locator, test } from '@playwright/test';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import { act } from '../../../replay/src/steps/locate.ts';
import { type Held, locatorOf, nameOf, tryOn } from '../finding.ts';
import { elementWith } from '../in-page.ts';
import { step, type Timed, timeLeft } from '../step.ts';

const contentTypes: Record<string, string> = {
  csv: 'text/csv',
  gif: 'image/gif',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  json: 'application/json',
  pdf: 'application/pdf',
  png: 'image/png',
  svg: 'image/svg+xml',
  txt: 'text/plain',
  webp: 'image/webp',
  zip: 'application/zip',
};

/** Gives files, from beside this one or as text, to an input, to what opens its chooser, or to a drop zone. */
export function upload(
  target: Locator,
  files: (string | { name: string; text: string })[],
  options: Timed = {},
): Promise<void> {
  const page = target.page();
  const paths = files.map((file, index) => {
    if (typeof file === 'string') return resolve(dirname(test.info().file), file);
    const folder = test.info().outputPath(`upload-${Date.now()}-${index}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, basename(file.name)), file.text);
    return join(folder, basename(file.name));
  });
  return step(
    page,
    { type: 'upload', title: `Upload to ${nameOf(target)}`, ...options },
    async (context) => {
      async function give(element: UiElement, held: Held): Promise<void> {
        if (element.control === 'file') {
          const input = elementWith(
            held.frame,
            await held.evaluate(({ tools, element: own, ref }) =>
              own ? tools.refOf(tools.controlOf(own)) : ref,
            ),
          );
          return input.setInputFiles(paths, timeLeft(context));
        }
        const opening = page.waitForEvent('filechooser', { timeout: 0 }).catch(() => undefined);
        await locatorOf(element).click(timeLeft(context));
        await context.settling.settle(context);
        const chooser = await Promise.race([opening, page.waitForTimeout(1000)]);
        if (chooser) return chooser.setFiles(paths, timeLeft(context));
        const dropped = paths.map((path) => ({
          name: basename(path),
          contentType: contentTypes[extname(path).slice(1).toLowerCase()] ?? '',
          base64: readFileSync(path, 'base64'),
          parts: 1,
        }));
        const isTaken = await held.evaluate(({ tools, ref }, all) => {
          for (const [number, { base64 }] of all.entries()) tools.addFilePart(number, base64);
          return tools.dropFiles(ref, all);
        }, dropped);
        if (!isTaken)
          throw new Error(`${nameOf(target)} opened no file chooser, and takes no dropped files`);
      }
      await act(
        context,
        'upload to',
        { locator: target } as never,
        async (element) =>
          element.enabled
            ? tryOn(element, (held) => give(element, held))
            : { obstacle: 'it is disabled' },
        { orUnseen: ({ control }) => control === 'file' },
      );
    },
  );
}
