import { aim, aimThrough, placeFrame } from './aim.ts';
import { focus, hasFocus, select, setFiles, setValue } from './fields.ts';
import { find, focused, readBack } from './find.ts';
import { guardPaste, release } from './guard.ts';
import { namesAt } from './names-at.ts';
import { type Probe, probeGlobal } from './protocol.ts';
import { lineUp, nameCandidate, sight } from './recognition/recognition.ts';
import { elementOf, refOf } from './refs.ts';
import { reveal, scroll } from './scroll.ts';
import { paneThatCuts } from './scrolled-away.ts';
import { hide, holdStill, letGo, viewport } from './stillness.ts';
import { nextChange, settle } from './time.ts';

export const probe: Probe = {
  find,
  focused,
  readBack,
  settle,
  nextChange,
  location: () => ({
    url: location.href,
    title: document.title,
    loading: document.readyState === 'loading',
  }),
  sessionStorage: () =>
    Array.from({ length: sessionStorage.length }, (_, index) => {
      const name = sessionStorage.key(index) ?? '';
      return { name, value: sessionStorage.getItem(name) ?? '' };
    }),
  aim,
  aimThrough,
  placeFrame,
  guardPaste,
  release,
  focus,
  hasFocus,
  setValue,
  select,
  setFiles,
  reveal,
  scroll,
  holdStill,
  hide,
  letGo,
  paneThatCuts,
  viewport,
  namesAt,
  sight,
  lineUp,
  nameCandidate,
  refOf,
  elementOf,
};

export function install(value: Probe): void {
  // An element with this id would also show as a global, so only an own property counts.
  if (!Object.hasOwn(globalThis, probeGlobal))
    Object.defineProperty(globalThis, probeGlobal, { value });
}
