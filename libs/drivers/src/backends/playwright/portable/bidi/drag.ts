import { type Dragged, type NativeDrag, nativeDragGlobal, nativeDragSource } from '@matinee/probe';
import { ignore } from '../../../../base/errors.ts';
import type { InnerFrame } from '../../internals.ts';
import { callIn, realmWith } from '../realms.ts';

function inEach(
  frames: InnerFrame[],
  method: keyof NativeDrag,
  given?: unknown,
): Promise<unknown[]> {
  const call = `${nativeDragGlobal}.${method}(${JSON.stringify(given) ?? ''})`;
  return Promise.all(
    frames.map((frame) =>
      realmWith(frame, nativeDragSource)
        .then((realm) => callIn(realm, nativeDragGlobal, call))
        .catch(ignore),
    ),
  );
}

/** Call it before a press that may start a drag. */
export const watchForDrag = (frames: InnerFrame[]): Promise<unknown> => inEach(frames, 'dragged');

/** Call it before the release. */
export async function endDrag(frames: InnerFrame[]): Promise<void> {
  const dragged = (await inEach(frames, 'dragged')).find(Boolean) as Dragged | undefined;
  if (dragged) await inEach(frames, 'end', (await inEach(frames, 'drop', dragged)).includes(true));
}
