import { BadInput } from '@matinee/basics';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { McpOptions } from './options.ts';

function causeOf(error: unknown, server: string): string {
  if (!(error instanceof Error) || error instanceof TypeError)
    return `Matinee can't be reached at ${server}. Start it with "matinee up", or give --server.`;
  return error.message;
}

/** Passes messages between standard input and output and the server's own endpoint, until the input ends. */
export async function bridge({ server, namespace, tools }: McpOptions): Promise<void> {
  const token = process.env.MATINEE_TOKEN;
  if (!token) throw new BadInput('Set MATINEE_TOKEN to a token of the server.');
  const url = URL.parse('mcp', server.replace(/\/*$/, '/'));
  if (!url?.protocol.startsWith('http')) throw new BadInput(`"${server}" is not an http address.`);
  if (namespace !== undefined) url.searchParams.set('namespace', namespace);
  if (tools !== undefined) url.searchParams.set('tools', tools);

  const near = new StdioServerTransport();
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const far = new StreamableHTTPClientTransport(url, { requestInit });
  // The SDK's transports have these members in place of events.
  Object.assign(far, { onmessage: near.send.bind(near) });
  const onmessage: typeof near.onmessage = (message) => {
    far.send(message).catch(async (cause: unknown) => {
      const error = { code: ErrorCode.InternalError, message: causeOf(cause, server) };
      if (isJSONRPCRequest(message)) await near.send({ jsonrpc: '2.0', id: message.id, error });
    });
  };
  Object.assign(near, { onmessage });
  await far.start();
  await near.start();
}
