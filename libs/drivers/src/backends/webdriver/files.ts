import { agentGlobal } from '@matinee/probe';
import {
  AppFault,
  type Download,
  type Driver,
  type FileChooser,
  type Files,
} from '@matinee/replay';
import { ignore } from '../../base/errors.ts';
import { Listeners } from '../../base/listeners.ts';
import { commit } from '../../web/actions.ts';
import { sendFiles, uploadOf } from '../../web/files.ts';
import type { Session } from './session.ts';

/** A tab that is still blank this soon after it opened was opened for the download. */
const downloadTabMs = 10_000;

export function filesOf(session: Session): Files {
  const handlers = new Listeners<FileChooser>();
  session.agentChannel.messages.add((message) => {
    if (message.kind !== 'chooser') return;
    const { multiple, documentId } = message;
    handlers.latest?.({
      multiple,
      async choose(files) {
        const world = session.tab.worldWith(documentId) ?? session.tab.top;
        const code = `function (files) { return ${agentGlobal}.choose(this.takeFiles(files)); }`;
        const sent = await sendFiles(world, files);
        const refusal = (await commit(world.run(code, [sent]))) as string | undefined;
        if (refusal) throw new AppFault(`The file chooser didn't take the files: ${refusal}`);
      },
    });
  });
  return { handleChooser: handlers.add, upload: uploadOf(session, handlers.add) };
}

/** The proxy takes what a server sends as a download, and the agent what a page makes itself. */
export function downloadsOf(session: Session): Driver['downloads'] {
  const downloads = new Listeners<Download>();
  session.proxy?.downloads.add((download) => {
    downloads.emit(download);
    const { user: browser } = session;
    for (const tab of browser.tabs) {
      const isNew = performance.now() - tab.openedAt < downloadTabMs;
      if (isNew && tab !== browser.tab && !tab.url.startsWith('http'))
        browser.closeTab(tab).catch(ignore);
    }
  });
  session.agentChannel.messages.add((message) => {
    if (message.kind !== 'download') return;
    const { filename, dataUrl = '', failure } = message;
    // Anything else would have this process fetch an address of the page's choosing.
    const content = dataUrl.startsWith('data:') ? dataUrl : 'data:,';
    downloads.emit({
      filename: String(filename),
      finished: Promise.resolve(failure),
      async *read() {
        yield Buffer.from(await (await fetch(content)).arrayBuffer());
      },
    });
  });
  return { onDownload: downloads.add };
}
