// Carries out the rules in a proxy, for the engines that can't intercept a request themselves.
import { Readable } from 'node:stream';
import type { Answer } from '../core/http.ts';
import type { Action, HeaderMap, RequestHead } from './decide.ts';

/** Gives nothing for a request that is blocked. `send` passes the request's method and body on. */
export async function answerFor(
  action: Action,
  request: RequestHead,
  send: (url: URL, headers: HeaderMap) => Promise<Answer>,
): Promise<Answer | undefined> {
  switch (action.kind) {
    case 'continue':
      return send(new URL(request.url), request.headers);
    case 'block':
      return undefined;
    case 'respond': {
      const { status, headers, body } = action;
      return { status, headers, body: Readable.from([Buffer.from(body)]) };
    }
    case 'forward': {
      const { cookie, ...others } = action.headers;
      const { status, headers, body } = await send(action.url, cookie ? action.headers : others);
      // The client follows a redirect itself, and would look for a relative one on the real server.
      if (status >= 300 && status < 400 && headers.location !== undefined)
        headers.location = URL.parse(headers.location, action.url.href)?.href ?? headers.location;
      return { status, headers: action.replyHeaders(headers), body };
    }
  }
}
