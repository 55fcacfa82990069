// Changes a field as the browser's own pickers do.
import type { Blocked, EncodedFile } from './protocol.ts';

export function announce(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Goes past a framework's own setter on the field, which would take the change for its own. */
export function giveValue(field: HTMLInputElement, value: string): void {
  Reflect.set(HTMLInputElement.prototype, 'value', value, field);
}

export function transferOf(files: EncodedFile[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, contentType, base64 } of files) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
    transfer.items.add(new File([bytes], name, { type: contentType }));
  }
  return transfer;
}

export function giveFiles(input: HTMLInputElement, files: EncodedFile[]): Blocked | undefined {
  if (files.length > 1 && !input.multiple) return { obstacle: 'it takes only one file' };
  input.files = transferOf(files).files;
  announce(input);
  return undefined;
}
