// The probe for an engine that has no layout. Its boxes are made up, so nothing here rests on them.
import { install, probe } from '../probe.ts';
import { elementOf, replaced } from '../refs.ts';
import { countFramesAsTimers } from '../time.ts';
import { fillGaps } from './gaps.ts';
import { aim, focus, pressFromScript, typingInto } from './input.ts';
import { lacks } from './lacks.ts';
import type { FlatProbe } from './protocol.ts';
import { readStorage, writeStorage } from './storage.ts';

fillGaps();
countFramesAsTimers();

const flat: FlatProbe = {
  ...probe,
  aim,
  focus,
  pressFromScript,
  typingInto,
  readStorage,
  writeStorage,
  placeFrame(ref) {
    const place = probe.placeFrame(ref);
    return 'obstacle' in place ? place : { x: 0, y: 0, scale: 1 };
  },
  reveal: (ref) => Promise.resolve(elementOf(ref) ? undefined : replaced),
  scroll: () => lacks('layout'),
  guardPaste: () => lacks('clipboard'),
};

install(flat);
