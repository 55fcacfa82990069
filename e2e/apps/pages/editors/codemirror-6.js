import { closeBrackets } from '@codemirror/autocomplete';
import { defaultKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';

export function create(parent, doc, readOnly) {
  const extensions = [
    keymap.of(defaultKeymap),
    yaml(),
    closeBrackets(),
    EditorState.readOnly.of(readOnly),
    EditorView.theme({ '&': { height: '150px' } }),
  ];
  const view = new EditorView({ parent, doc, extensions });
  return () => view.state.doc.toString();
}
