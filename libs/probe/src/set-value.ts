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

const received: Uint8Array<ArrayBuffer>[] = [];

export function addFilePart(number: number, base64: string): void {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  if (number === 0) received.length = 0;
  if (number === received.length) received.push(bytes);
}

export function takeFiles(files: EncodedFile[]): File[] {
  return files.map(({ name, contentType, parts }) => {
    if (received.length < parts)
      throw new Error(`the page was replaced while it was given ${name}`);
    return new File(received.splice(0, parts), name, { type: contentType });
  });
}

export function transferOf(files: File[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

export function giveFiles(input: HTMLInputElement, files: File[]): Blocked | undefined {
  if (files.length > 1 && !input.multiple) return { obstacle: 'it takes only one file' };
  input.files = transferOf(files).files;
  announce(input);
  return undefined;
}
