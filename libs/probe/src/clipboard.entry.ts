// Runs in the page's own world, and reports what it copies. The browser has one clipboard for all
// the runs that share it, so reading that could give one run what another copied.
import { clipboardBinding } from './protocol.ts';

function report(text: unknown): void {
  const binding = Reflect.get(globalThis, clipboardBinding) as (text: string) => Promise<void>;
  void binding(String(text));
}

async function reportItem(item: ClipboardItem | undefined): Promise<void> {
  report(item?.types.includes('text/plain') ? await (await item.getType('text/plain')).text() : '');
}

/** In Firefox, the document's selection leaves out a field's. */
function selected(): unknown {
  const field = document.activeElement;
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (!isField || field.selectionStart === null || field.type === 'password') return getSelection();
  return field.value.slice(field.selectionStart, field.selectionEnd ?? undefined) || getSelection();
}

for (const type of ['copy', 'cut'] as const) {
  // Only a real copy reaches the clipboard.
  addEventListener(type, (event) => event.isTrusted && report(selected()), true);
  addEventListener(type, (event) => {
    if (event.isTrusted && event.defaultPrevented)
      report(event.clipboardData?.getData('text/plain') ?? '');
  });
}

if (isSecureContext) {
  const { clipboard } = navigator;
  const writeText = clipboard.writeText.bind(clipboard);
  const write = clipboard.write.bind(clipboard);
  clipboard.writeText = (text) => writeText(text).then(() => report(text));
  clipboard.write = (items) => write(items).then(() => reportItem(items[0]));
}
