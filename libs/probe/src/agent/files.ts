// Stands in for the browser's file chooser and its download manager, which WebDriver can't reach.
import { messageOf } from '@matinee/basics';
import { giveFiles } from '../set-value.ts';
import { instead, onClick } from './clicks.ts';
import { tell } from './messages.ts';

let asking: HTMLInputElement | undefined;
/** A page often revokes an address as soon as it has clicked it. */
const blobs = new Map<string, Blob>();

function ask(input: HTMLInputElement): void {
  asking = input;
  tell({ kind: 'chooser', multiple: input.multiple });
}

export function choose(files: File[]): string | undefined {
  return asking ? giveFiles(asking, files)?.obstacle : 'the page that asked has gone';
}

async function download({ href, download: named }: HTMLAnchorElement): Promise<void> {
  let filename = named || (/^https?:.*\/([^/?#]+)([?#]|$)/.exec(href)?.[1] ?? 'download');
  if (href.startsWith('data:')) return tell({ kind: 'download', filename, dataUrl: href });
  try {
    let blob = blobs.get(href);
    if (!blob) {
      const reply = await fetch(href);
      if (!reply.ok) throw new Error(`the server answered ${reply.status}`);
      const disposition = reply.headers.get('content-disposition') ?? '';
      filename = /filename="?([^";]+)/.exec(disposition)?.[1] ?? filename;
      blob = await reply.blob();
    }
    const reader = new FileReader();
    reader.addEventListener('load', () =>
      tell({ kind: 'download', filename, dataUrl: reader.result as string }),
    );
    reader.readAsDataURL(blob.slice());
  } catch (error) {
    tell({ kind: 'download', filename, failure: messageOf(error) });
  }
}

const isDownload = (node: unknown): node is HTMLAnchorElement =>
  node instanceof HTMLAnchorElement &&
  node.hasAttribute('download') &&
  (node.protocol === 'data:' || node.origin === location.origin);

export function watchFiles(): void {
  const [create, revoke] = [URL.createObjectURL.bind(URL), URL.revokeObjectURL.bind(URL)];
  URL.createObjectURL = (object): string => {
    const address = create(object);
    if (object instanceof Blob) blobs.set(address, object);
    return address;
  };
  URL.revokeObjectURL = (address): void => {
    blobs.delete(address);
    revoke(address);
  };

  const showPicker = Reflect.get(HTMLInputElement.prototype, 'showPicker');
  HTMLInputElement.prototype.showPicker = function (): void {
    if (this.type === 'file') ask(this);
    else showPicker.call(this);
  };

  onClick((event) => {
    const path = event.composedPath();
    const [input, link] = [path[0], path.find(isDownload)];
    const isChooser = input instanceof HTMLInputElement && input.type === 'file';
    if (!isChooser && !link) return;
    instead(event, () => {
      event.preventDefault();
      if (isChooser) ask(input);
      else if (link) void download(link);
    });
  });
}
