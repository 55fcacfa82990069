import { report } from './report.ts';
import { targetOf } from './targets.ts';

const maxBytes = 50 * 1024 * 1024;

let reading: Promise<unknown> = Promise.resolve();

export const filesRead = (): Promise<unknown> => reading;

function encode(file: File): Promise<{ name: string; contentType: string; base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('error', () => reject(new Error(`${file.name} can't be read`)));
    reader.addEventListener('load', () => {
      const address = reader.result as string;
      const base64 = file.size === 0 ? '' : address.slice(address.lastIndexOf(',') + 1);
      resolve({ name: file.name, contentType: file.type || 'application/octet-stream', base64 });
    });
    reader.readAsDataURL(file);
  });
}

/** Reports the files that a person chose in the browser's own chooser. */
export function reportFiles(input: HTMLInputElement): void {
  const chosen = [...(input.files ?? [])];
  if (chosen.reduce((sum, { size }) => sum + size, 0) > maxBytes) {
    report({ kind: 'notice', text: 'The upload was not recorded: its files are over 50 MB.' });
    return;
  }
  const target = input.isConnected ? targetOf(input) : undefined;
  reading = Promise.all(chosen.map(encode)).then(
    (files) => report({ kind: 'files', target, files }),
    (error: Error) =>
      report({ kind: 'notice', text: `The upload was not recorded: ${error.message}.` }),
  );
}

/** An input that a script made and never put in the document sends no event to the window. */
export function watchFileInput(input: HTMLInputElement): void {
  const listener = (event: Event): void => {
    if (event.isTrusted && !input.isConnected) reportFiles(input);
  };
  input.addEventListener('input', listener, { once: true, capture: true });
}
