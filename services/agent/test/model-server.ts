import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import Ajv from 'ajv/dist/2020.js';
import { parse } from 'yaml';

const description = join(import.meta.dirname, '../../../../shared/data/openai/openapi.yaml');

/** Checks against OpenAI's own description of its API, where that is at hand. */
function loadSchemas() {
  if (!existsSync(description)) {
    console.warn('Not checking model requests against ../shared/data/openai, which is missing.');
    return () => [];
  }
  // It mixes in OpenAPI 3.0's `nullable`, which JSON Schema lacks.
  const components = JSON.parse(
    JSON.stringify(parse(readFileSync(description, 'utf8')).components),
    (_name, value) => {
      if (typeof value?.nullable !== 'boolean') return value;
      const { nullable, ...schema } = value;
      return nullable ? { anyOf: [schema, { type: 'null' }] } : schema;
    },
  );
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema({ components }, 'api');
  return (name: string, value: unknown) =>
    ajv.validate({ $ref: `api#/components/schemas/${name}`, unevaluatedProperties: false }, value)
      ? []
      : [`${name}: ${ajv.errorsText()}`];
}
export const faultsAgainst = loadSchemas();

/** Each tool call must be answered once, before anything else is said. */
export function pairingFaults(messages) {
  const faults = [];
  let open = new Set();
  for (const { role, tool_call_id: id, tool_calls: calls = [] } of [...messages, {}]) {
    if (role === 'tool') {
      if (!open.delete(id)) faults.push(`The result ${id} answers no open call`);
      continue;
    }
    if (open.size > 0) faults.push(`The call ${[...open].join()} has no result`);
    open = new Set(calls.map((one) => one.id));
  }
  return faults;
}

export interface Answer {
  text?: string;
  refusal?: string;
  /** Arguments that are a string are sent as they are. */
  calls?: [name: string, input: object | string][];
  /** `null` ends the stream with no reason, and "reset" breaks the connection. */
  ending?: string | null;
  noUsage?: boolean;
  /** Awaited after the text, before the rest. */
  pause?: Promise<unknown>;
  status?: number;
  headers?: Record<string, string>;
  raw?: string;
}
export type Turn = Answer | ((request) => Answer | Promise<Answer>);

const pieces = (text = '') => text.match(/[^]{1,9}/g) ?? [];

/** Stands in for a model: an OpenAI-compatible server that gives the answers that it was handed. */
export async function serveModel() {
  const turns: Turn[] = [];
  const requests = [];
  const faults: string[] = [];
  let callCount = 0;

  async function stream(response, { text, refusal, calls = [], ending, noUsage, pause }: Answer) {
    const send = (fields: object) => {
      const chunk = { id: 'c', object: 'chat.completion.chunk', created: 1, model: 'm', ...fields };
      faults.push(...faultsAgainst('CreateChatCompletionStreamResponse', chunk));
      return new Promise((sent) => response.write(`data: ${JSON.stringify(chunk)}\n\n`, sent));
    };
    const part = (delta: object, reason = null) =>
      send({ choices: [{ index: 0, delta, finish_reason: reason }] });
    await part({ role: 'assistant', refusal });
    for (const content of pieces(text)) await part({ content });
    await pause;
    for (const [index, [name, input]] of calls.entries()) {
      const id = `call_${++callCount}`;
      await part({ tool_calls: [{ index, id, type: 'function', function: { name } }] });
      for (const piece of pieces(typeof input === 'string' ? input : JSON.stringify(input)))
        await part({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    if (ending === 'reset') return response.destroy();
    if (ending === null) return response.end();
    await part({}, ending ?? (calls.length > 0 ? 'tool_calls' : 'stop'));
    const usage = { prompt_tokens: 350, completion_tokens: 26, total_tokens: 376 };
    if (!noUsage) await send({ choices: [], usage });
    return response.end('data: [DONE]\n\n');
  }

  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ ...body, authorization: request.headers.authorization, at: performance.now() });
    if (request.url !== '/v1/chat/completions') faults.push(`Asked for ${request.url}`);
    faults.push(...faultsAgainst('CreateChatCompletionRequest', body));
    faults.push(...pairingFaults(body.messages));
    let answer: Answer = { status: 400 };
    try {
      const turn = turns.shift();
      if (!turn) throw new Error(`No answer is left for ${JSON.stringify(body.messages.at(-1))}`);
      answer = typeof turn === 'function' ? await turn(body) : turn;
    } catch (error) {
      faults.push(error.message);
    }
    const { status, headers, raw, text: message = 'No' } = answer;
    if (status) {
      const error = { message, type: 'error', param: null, code: null };
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      return response.end(JSON.stringify({ error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return raw === undefined ? stream(response, answer) : response.end(raw);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    profile: {
      name: 'Scripted',
      model: 'scripted-1',
      baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    },
    requests,
    script: (...more: Turn[]) => void turns.push(...more),
    /** What was wrong since the last call, unused answers included. */
    takeFaults() {
      requests.length = 0;
      return [...faults.splice(0), ...turns.splice(0).map(() => 'An answer was never asked for')];
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
export type ModelServer = Awaited<ReturnType<typeof serveModel>>;
