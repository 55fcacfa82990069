import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { bin } from '../platform/support/processes.ts';

export const transports = {
  'Streamable HTTP': ({ url, token }, tools?: string) =>
    new StreamableHTTPClientTransport(new URL(`/mcp${tools ? `?tools=${tools}` : ''}`, url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  stdio: ({ url, token }, tools?: string) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [bin, 'mcp', '--server', url, ...(tools ? ['--tools', tools] : [])],
      env: { MATINEE_TOKEN: token },
    }),
};

/** The official client. `use` gives a reply's JSON, with its blocks of text as fields again. */
export async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  const call = (name: string, given = {}) => client.callTool({ name, arguments: given });
  return {
    client,
    call,
    use: async (name: string, given = {}) => {
      const { isError, content } = await call(name, given);
      const [json, ...texts] = content.map(({ text }) => text);
      if (isError) throw new Error(JSON.parse(json).error);
      const blocks = texts.map((text) => /^(\w+):\n(.*)/s.exec(text).slice(1));
      return { ...JSON.parse(json), ...Object.fromEntries(blocks) };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** The ref on the nth line that has these words. */
export function refIn(lines: string, words: string, nth = 0) {
  const line = lines.split('\n').filter((each) => each.includes(words))[nth];
  if (!line) throw new Error(`No line has ${words}:\n${lines}`);
  return { ref: /e\d+/.exec(line)[0] };
}
