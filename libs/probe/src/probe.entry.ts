import { finishAnimations } from './animations.ts';
import { basics, install } from './basics.ts';
import { copyFromEditor, focusEditor, pasteInEditor } from './code-editing.ts';
import { dropFiles } from './drop-files.ts';
import { focus } from './fields.ts';
import { hide, holdStill, letGo, scrollThrough, viewport } from './freeze-page.ts';
import { aim, aimThrough } from './hit-target.ts';
import { guardPaste } from './input-guard.ts';
import { namesAt } from './names-at.ts';
import type { Probe } from './protocol.ts';
import { observe, stillness } from './recognition/observing.ts';
import { healCandidates, labelLeftAt, nameCandidate, sight } from './recognition/recognition.ts';
import { drawnFor, mayChange, skipTime } from './rest.ts';
import { reveal, scroll } from './scroll.ts';
import { paneThatCuts } from './scrolled-away.ts';
import { beginBurst, endBurst } from './work/ask.ts';

const probe: Probe = {
  ...basics,
  drawn: drawnFor,
  mayChange,
  skipTime,
  beginBurst,
  endBurst,
  finishAnimations,
  aim,
  aimThrough,
  dropFiles,
  guardPaste,
  focus,
  focusEditor,
  pasteInEditor,
  copyFromEditor,
  reveal,
  scroll,
  holdStill,
  scrollThrough,
  hide,
  letGo,
  paneThatCuts,
  viewport,
  namesAt,
  sight,
  healCandidates,
  nameCandidate,
  labelLeftAt,
  observe,
  stillness,
};

install(probe);
