import { drawnText, editorOf } from './code-editors.ts';
import { whyUnfocused } from './fields.ts';
// Every code editor takes a paste as it is and answers a copy from its model, so these need no
// access to its API. The events are made here, because all runs share the browser's clipboard.
import { overlayOver } from './hit-target.ts';
import type { Probe } from './protocol.ts';
import { elementOf, replaced } from './refs.ts';
import { nextFrame } from './time.ts';
import { activeElement } from './tree.ts';

const pasteMs = 1000;

function editorAt(ref: string): ReturnType<typeof editorOf> {
  const element = elementOf(ref);
  return element && editorOf(element);
}

function clipboardEvent(
  type: 'copy' | 'paste',
  content: Record<string, string> = {},
): ClipboardEvent {
  const init = { bubbles: true, cancelable: true, composed: true };
  const event = new ClipboardEvent(type, { ...init, clipboardData: new DataTransfer() });
  // Only now, because Firefox gives the event a store of its own.
  for (const [format, data] of Object.entries(content)) event.clipboardData?.setData(format, data);
  return event;
}

export async function focusEditor(ref: string): ReturnType<Probe['focusEditor']> {
  const editor = editorAt(ref);
  if (!editor) return replaced;
  const { root, input } = editor;
  const hadFocus = activeElement() === input;
  if (!hadFocus) {
    const veil = overlayOver(root);
    if (veil) return veil;
    input.focus();
    await nextFrame();
  }
  if (activeElement() !== input) return { obstacle: whyUnfocused() };
  // An emulated device can make these disagree, and Monaco goes by the first.
  const system = root.matches('.monaco-editor') ? navigator.userAgent : navigator.platform;
  return { hadFocus, selectAll: /Mac|iPhone|iPad/.test(system) ? 'Meta+a' : 'Control+a' };
}

export async function pasteInEditor(ref: string, text: string): ReturnType<Probe['pasteInEditor']> {
  const editor = editorAt(ref);
  if (!editor) return replaced;
  const before = drawnText(editor);
  const content: Record<string, string> = { 'text/plain': text };
  // With no such list, Monaco looks for one on the real clipboard, and Firefox asks the user first.
  if (editor.root.matches('.monaco-editor')) content['text/uri-list'] = '#';
  editor.input.dispatchEvent(clipboardEvent('paste', content));
  // Monaco pastes a moment later, and not at all if the caret moves first.
  const end = performance.now() + pasteMs;
  while (drawnText(editor) === before && performance.now() < end) await nextFrame();
  return undefined;
}

export function copyFromEditor(ref: string): ReturnType<Probe['copyFromEditor']> {
  const editor = editorAt(ref);
  if (!editor) return replaced;
  // With nothing to select, an editor copies its one line, and a line break after it.
  if (drawnText(editor) === '') return { text: '' };
  const { input } = editor;
  const event = clipboardEvent('copy');
  input.dispatchEvent(event);
  const copied = event.clipboardData?.getData('text/plain');
  // CodeMirror 5 leaves the copying to the browser, with the selection in its text area.
  const isInField = editor.root.matches('.CodeMirror') && input instanceof HTMLTextAreaElement;
  return { text: isInField ? input.value : (copied ?? '') };
}
