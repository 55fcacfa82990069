import { hadEffects } from './effects.ts';
import { overwriteFields, hasFocus, select, setFiles, setValue } from './fields.ts';
import { find, focused, readBack } from './find.ts';
import { placeFrame } from './hit-target.ts';
import { release } from './input-guard.ts';
import { type Probe, probeGlobal } from './protocol.ts';
import { withReadCache } from './read-cache.ts';
import { documentId, elementOf, refOf } from './refs.ts';
import { addFilePart, takeFiles } from './set-value.ts';
import { entriesOf } from './storage.ts';
import { drawn, nextChange, paints } from './time.ts';
import { pendingWork, rewriteOf, timersToEnd, watchField } from './work/ask.ts';

/** What the probe is in every engine, with a layout or without. */
export const basics = {
  find: withReadCache(find),
  focused,
  readBack,
  drawn,
  pendingWork,
  timersToEnd,
  watchField,
  rewriteOf,
  hadEffects,
  paints,
  nextChange,
  location: () => ({
    url: location.href,
    title: document.title,
    loading: document.readyState === 'loading',
    document: { id: documentId, origin },
  }),
  sessionStorage: () => entriesOf(sessionStorage),
  placeFrame,
  release,
  hasFocus,
  setValue,
  overwriteFields,
  select,
  addFilePart,
  takeFiles,
  setFiles,
  refOf,
  elementOf,
} satisfies Partial<Probe>;

export function install(value: Partial<Probe>): void {
  // An element with this id would also show as a global, so only an own property counts.
  if (!Object.hasOwn(globalThis, probeGlobal))
    Object.defineProperty(globalThis, probeGlobal, { value });
}
