import { copyFromEditor, focusEditor, pasteInEditor } from '../../../probe/src/code-editing.ts';
import { controlOf } from '../../../probe/src/controls.ts';
import { dropFiles } from '../../../probe/src/drop-files.ts';
import { hadEffects } from '../../../probe/src/effects.ts';
import { focus, hasFocus, select, setValue } from '../../../probe/src/fields.ts';
import { focused, readBack } from '../../../probe/src/find.ts';
import { guardPaste, release } from '../../../probe/src/input-guard.ts';
import { elementOf, refOf } from '../../../probe/src/refs.ts';
import { reveal, scroll } from '../../../probe/src/scroll.ts';
import { addFilePart } from '../../../probe/src/set-value.ts';
import { drawn } from '../../../probe/src/time.ts';
import { rewriteOf, timersToEnd, watchField } from '../../../probe/src/work/ask.ts';
import { ask } from '../stand-ins/page.ts';
import { selectorEngine } from './engine.ts';
import { guardClick, staysUnseen, surfaceOf } from './pressing.ts';
import { survey } from './survey.ts';

/** The linker rewrites this to hold the code of the tools that a file uses. */
// oxlint-disable-next-line typescript/explicit-function-return-type
export function pageTools() {
  return {
    ask,
    controlOf,
    copyFromEditor,
    drawn,
    addFilePart,
    dropFiles,
    elementOf,
    focus,
    focused,
    focusEditor,
    guardClick,
    guardPaste,
    hadEffects,
    hasFocus,
    pasteInEditor,
    readBack,
    refOf,
    release,
    reveal,
    rewriteOf,
    scroll,
    select,
    selectorEngine,
    setValue,
    staysUnseen,
    surfaceOf,
    survey,
    timersToEnd,
    watchField,
  };
}
