// The probe for an engine that has no layout. Its boxes are made up, so nothing here rests on them.
import { basics, install } from '../basics.ts';
import { probeGlobal } from '../protocol.ts';
import { elementOf, replaced } from '../refs.ts';
import { doWithoutLayout } from '../visibility.ts';
import {
  aim,
  aimedPoint,
  barrierTo,
  focus,
  keyFromScript,
  pressFromScript,
  typingInto,
} from './input.ts';
import { lacks } from './lacks.ts';
import { fillGaps } from './polyfills.ts';
import { type NoLayoutProbe, policyCapability, restrictsThePage } from './protocol.ts';
import { readStorage, writeStorage } from './storage.ts';
import { hasNoOpacity } from './styles.ts';

if (!Object.hasOwn(globalThis, probeGlobal)) fillGaps();
doWithoutLayout(hasNoOpacity);

function refusePolicy(): void {
  for (const meta of document.head?.querySelectorAll('meta[http-equiv]') ?? []) {
    const isPolicy = /^content-security-policy$/i.test(meta.getAttribute('http-equiv') ?? '');
    if (isPolicy && restrictsThePage(meta.getAttribute('content') ?? '')) lacks(policyCapability);
  }
}

const flat: NoLayoutProbe = {
  ...basics,
  aim,
  focus,
  aimedPoint,
  pressFromScript,
  keyFromScript,
  barrierTo(ref) {
    const element = elementOf(ref);
    return element ? barrierTo(element) : replaced;
  },
  typingInto,
  readStorage,
  writeStorage,
  find(target, options) {
    refusePolicy();
    return basics.find(target, options);
  },
  placeFrame(ref) {
    const place = basics.placeFrame(ref);
    return 'obstacle' in place ? place : { x: 0, y: 0, scale: 1 };
  },
  reveal: (ref) => Promise.resolve(elementOf(ref) ? undefined : replaced),
  scroll: () => lacks('layout'),
  guardPaste: () => lacks('clipboard'),
};

install(flat);
