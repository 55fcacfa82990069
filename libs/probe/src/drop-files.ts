import { hadEffects, watchEffects } from './effects.ts';
import type { EncodedFile } from './protocol.ts';
import { elementOf } from './refs.ts';
import { takeFiles, transferOf } from './set-value.ts';
import { drawn } from './time.ts';
import { elementAt, isWithin } from './tree.ts';

/** No engine can drag a file in from outside the page, so these events are made here. */
export async function dropFiles(ref: string, files: EncodedFile[]): Promise<boolean> {
  const zone = elementOf(ref);
  if (!zone) return false;
  const { x, y, width, height } = zone.getBoundingClientRect();
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  const hit = elementAt({ x: clientX, y: clientY });
  const dataTransfer = transferOf(takeFiles(files));
  const init = { bubbles: true, cancelable: true, composed: true, clientX, clientY, dataTransfer };
  const isTaken = (type: string, target = hit && isWithin(hit, zone) ? hit : zone): boolean =>
    !target.dispatchEvent(new DragEvent(type, init));

  // Many pages take a drag anywhere, only so that the browser won't open the file.
  const isTakenAnywhere = isTaken('dragover', document.body);
  watchEffects(document.head);
  isTaken('dragenter');
  if (!isTaken('dragover')) return (isTaken('dragleave'), false);
  isTaken('drop');
  await drawn();
  return !isTakenAnywhere || hadEffects();
}
