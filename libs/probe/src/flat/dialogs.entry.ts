// Runs in the page's own world. The engine would dismiss a dialog before the driver hears of it, so
// each asks the driver instead, with a request that holds the page still until it is answered.
import { dialogPath } from './protocol.ts';

const Request = XMLHttpRequest;
const { stringify, parse } = JSON;

function ask(
  kind: string,
  message: unknown = '',
  defaultText: unknown = '',
): { accept: boolean; text: string } {
  const request = new Request();
  // A frame with no address of its own has no origin to ask at.
  request.open(
    'POST',
    `${origin.startsWith('http') ? origin : 'http://matinee.invalid'}${dialogPath}`,
    false,
  );
  request.send(stringify({ kind, message: String(message), defaultText: String(defaultText) }));
  return parse(request.responseText) as { accept: boolean; text: string };
}

window.alert = (message) => void ask('alert', message);
window.confirm = (message) => ask('confirm', message).accept;
window.prompt = (message, defaultText) => {
  const { accept, text } = ask('prompt', message, defaultText);
  return accept ? text : null;
};
