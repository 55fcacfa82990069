// Puts the agent into a document ahead of its own scripts, which WebDriver has no command for.
import { randomBytes } from 'node:crypto';
import { Transform } from 'node:stream';
import { agentPath } from '@matinee/probe';

const nonce = randomBytes(12).toString('hex');
const maxPrologue = 64 * 1024;
/** What has to stay in front, or the document would be read in quirks mode. */
const prologue = /^(?:\xEF\xBB\xBF)?(?:\s|<!--[^]*?-->|<\?[^>]*>)*(?:<!doctype[^>]*>)?/i;
const unfinished = /^(?:$|<$|<[!?]|\xEF)/;

/** Lets the agent's script in, and nothing else that the policy keeps out. */
export function allowAgent(policies: string, origin: string): string {
  const allowIn = (policy: string): string => {
    const directives = policy.split(';').map((directive) => directive.trim());
    const index = ['script-src-elem', 'script-src', 'default-src']
      .map((name) =>
        directives.findIndex((directive) => directive.toLowerCase().split(/\s/, 1)[0] === name),
      )
      .find((found) => found >= 0);
    if (index === undefined) return policy;
    const directive = directives[index] ?? '';
    // A nonce would turn 'unsafe-inline' off, and 'strict-dynamic' turns addresses off.
    const source = /'strict-dynamic'/i.test(directive) ? `'nonce-${nonce}'` : origin + agentPath;
    return directives.with(index, `${directive.replace(/\s'none'/i, '')} ${source}`).join('; ');
  };
  return policies.split(',').map(allowIn).join(',');
}

export function injectAgent(origin: string): Transform {
  const tag = `<script src="${origin}${agentPath}" nonce="${nonce}"></script>`;
  let head: string | undefined = '';
  function release(isLast: boolean): Buffer | undefined {
    if (head === undefined) return undefined;
    const [front = ''] = prologue.exec(head) ?? [];
    const rest = head.slice(front.length);
    const isSettled = /<!doctype[^>]*>$/i.test(front) || !unfinished.test(rest);
    if (!isSettled && !isLast && head.length < maxPrologue) return undefined;
    const isUtf16 = /^(\xFE\xFF|\xFF\xFE)/.test(head);
    const text = isUtf16 ? head : front + tag + rest;
    head = undefined;
    return Buffer.from(text, 'latin1');
  }
  return new Transform({
    transform(chunk: Buffer, _encoding, next) {
      if (head === undefined) return next(null, chunk);
      head += chunk.toString('latin1');
      next(null, release(false));
    },
    flush: (next) => next(null, release(true)),
  });
}
