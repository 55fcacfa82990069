// Every code editor takes a paste as it is and answers a copy from its model, so these need no
// access to its API. The events are made here, because all runs share the browser's clipboard.
import { veilOver } from './aim.ts';
import { drawnText, editorOf } from './code-editors.ts';
import type { Probe } from './protocol.ts';
import { elementOf, replaced } from './refs.ts';
import { preview } from './text.ts';
import { nextFrame } from './time.ts';
import { activeElement } from './tree.ts';

function editorAt(ref: string): ReturnType<typeof editorOf> {
  const element = elementOf(ref);
  return element && editorOf(element);
}

function clipboardEvent(type: 'copy' | 'paste', text: string): ClipboardEvent {
  const clipboardData = new DataTransfer();
  if (type === 'paste') clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent(type, {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  // Firefox gives the event a store of its own.
  if (type === 'paste') event.clipboardData?.setData('text/plain', text);
  return event;
}

export async function focusEditor(ref: string): ReturnType<Probe['focusEditor']> {
  const editor = editorAt(ref);
  if (!editor) return replaced;
  const { root, input } = editor;
  const hadFocus = activeElement() === input;
  if (!hadFocus) {
    const veil = veilOver(root);
    if (veil) return veil;
    input.focus();
    await nextFrame();
  }
  const active = activeElement();
  if (active !== input)
    return {
      obstacle:
        active && active !== document.body
          ? `the focus stays on ${preview(active)}`
          : "it doesn't take the focus",
    };
  // An emulated device can make these disagree, and Monaco goes by the first.
  const system = root.matches('.monaco-editor') ? navigator.userAgent : navigator.platform;
  return { hadFocus, selectAll: /Mac|iPhone|iPad/.test(system) ? 'Meta+a' : 'Control+a' };
}

export function pasteInEditor(ref: string, text: string): ReturnType<Probe['pasteInEditor']> {
  const editor = editorAt(ref);
  if (!editor) return replaced;
  editor.input.dispatchEvent(clipboardEvent('paste', text));
  return undefined;
}

export function copyFromEditor(ref: string): ReturnType<Probe['copyFromEditor']> {
  const editor = editorAt(ref);
  if (!editor) return replaced;
  // With nothing to select, an editor copies its one line, and a line break after it.
  if (drawnText(editor) === '') return { text: '' };
  const { input } = editor;
  const event = clipboardEvent('copy', '');
  input.dispatchEvent(event);
  const copied = event.clipboardData?.getData('text/plain');
  // CodeMirror 5 leaves the copying to the browser, with the selection in its text area.
  const isInField = editor.root.matches('.CodeMirror') && input instanceof HTMLTextAreaElement;
  return { text: isInField ? input.value : (copied ?? '') };
}
