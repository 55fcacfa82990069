import { allowedUrl, invalidArgument, unknownCommand } from '../errors.ts';
import { guardCdp } from './cdp.ts';
import type { Bounds, Check, Fields } from './rules.ts';

const id = String.raw`[\w.:{}%-]+`;
const name = '[^/]+';
export const element = `element/${id}`;
const authenticator = `webauthn/authenticator/${id}`;

/** W3C's commands, and the few of Chromium's that stay inside a page. */
const plain = {
  GET: [
    'timeouts|url|title|source|screenshot|alert/text|element/active|window(/handles|/rect)?',
    `cookie(/${name})?|${authenticator}/credentials|se/log/types|chromium/network_conditions`,
    `${element}/(shadow|selected|displayed|text|name|rect|enabled|computedrole|computedlabel|screenshot)`,
    `${element}/(attribute|property|css)/${name}`,
  ],
  POST: [
    'timeouts|back|forward|refresh|print|cookie|actions|permissions|se/log|frame(/parent)?',
    'window(/new|/rect|/maximize|/minimize|/fullscreen)?|execute/a?sync|alert/(dismiss|accept|text)',
    `((element|shadow)/${id}/)?elements?|${element}/(click|clear)|chromium/network_conditions`,
    `webauthn/authenticator|${authenticator}/(credential|uv)`,
  ],
  DELETE: [
    `window|actions|cookie(/${name})?|chromium/network_conditions`,
    `${authenticator}(/credentials(/${name})?)?`,
  ],
};

/** Matches a command such as `POST /url`, given patterns of paths by method. */
export function commandsIn(paths: Record<string, string[]>): RegExp {
  const each = Object.entries(paths).map(([method, some]) => `${method} /(${some.join('|')})`);
  return new RegExp(`^(${each.join('|')})$`);
}
const plainCommand = commandsIn(plain);

/** WebDriver's key that types nothing. */
const nullKey = '\uE000';
const mayLeaveFolder = /^[^\p{L}\p{N}].*[\\/]|^[\\/~]|^(.|file):[\\/]|\.\.[\\/]/isu;

/**
 * Keys for a file input are paths, and a page can make any element one after we have looked. So a
 * line that could be a path gets a key in front that changes no typing, but makes it no file's name.
 */
const withoutPaths: Check = ({ text }, { files, silentKeys = nullKey }) => {
  if (typeof text !== 'string') throw invalidArgument('text: expected text');
  const lines = text
    .split('\n')
    .map((line) =>
      mayLeaveFolder.test(line) && !files.isUploaded(line) ? silentKeys + line : line,
    );
  return { text: lines.join('\n') };
};

const checks: [RegExp, Check][] = [
  [/^POST \/url$/, ({ url }) => ({ url: allowedUrl(url) })],
  [new RegExp(`^POST /${element}/value$`), withoutPaths],
  [
    /^POST \/(goog\/cdp\/execute|chromium\/send_command(_and_get_result)?)$/,
    ({ cmd, params }, bounds) => ({ cmd, params: guardCdp(cmd, params, bounds) }),
  ],
];

/** Gives the body to send to the driver for a command such as `POST /url`, or throws. */
export function guardCommand(command: string, body: Fields, bounds: Bounds): Fields {
  const check = checks.find(([pattern]) => pattern.test(command))?.[1];
  if (check) return check(body, bounds);
  if (plainCommand.test(command)) return body;
  throw unknownCommand(command);
}
