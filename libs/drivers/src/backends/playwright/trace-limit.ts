// A trace is read into memory to be redacted, so a page mustn't be able to make it any size.
import type { TraceWriter } from './internals.ts';

const maxRecords = 10_000;
const maxRecordBytes = 5_000_000;
const maxContentBytes = 50_000_000;

/** Says whether there is room for one more of some size, and takes it if so. */
function allowance(maxCount: number, maxBytes: number): (size: () => number) => boolean {
  let [count, bytes] = [0, 0];
  return (size) => {
    if (count >= maxCount) return false;
    count += 1;
    const wanted = bytes + size();
    if (wanted <= maxBytes) bytes = wanted;
    return wanted <= maxBytes;
  };
}

/** Steps and their snapshots are always kept. What the page does is kept up to a limit for each kind. */
export function limitTrace(writer: TraceWriter): void {
  const events = allowance(maxRecords, maxRecordBytes);
  const requests = allowance(maxRecords / 2, maxRecordBytes);
  const socketMessages = allowance(maxRecords, maxRecordBytes);
  const contents = allowance(Infinity, maxContentBytes);
  const appendEvent = writer._appendTraceEvent.bind(writer);
  const appendResource = writer._appendResource.bind(writer);
  const appendMessage = writer.onContentBlobAppend.bind(writer);
  let offeredBytes = 0;
  let hasSaid = false;
  function noteGap(): false {
    const text =
      'Matinee: the page passed a limit of the trace, so some of its records are left out';
    const location = { url: '', lineNumber: 0, columnNumber: 0 };
    const note = { type: 'console', messageType: 'warning', text, location };
    if (!hasSaid) appendEvent(Object.assign(note, { time: performance.now() }));
    hasSaid = true;
    return false;
  }

  writer._appendTraceEvent = (event) => {
    const isPages = event.type === 'console' || /^(pageError|dialog)$/.test(event.method ?? '');
    if (!isPages || events(() => JSON.stringify(event).length) || noteGap()) appendEvent(event);
  };
  writer._appendResource = (file, content) => {
    offeredBytes += content.length;
    // Its name stays listed, so the file has to be there.
    appendResource(file, contents(() => content.length) || noteGap() ? content : Buffer.alloc(0));
  };
  writer.onContentBlobAppend = (name, text) =>
    socketMessages(() => text.length) || noteGap()
      ? appendMessage(name, text)
      : `resources/${name}`;
  // Playwright holds on to each body that it has read for the trace, even one that found no room.
  writer._harTracer._shouldIncludeEntryWithUrl = (url) =>
    (offeredBytes < 2 * maxContentBytes && requests(() => url.length)) || noteGap();
}
