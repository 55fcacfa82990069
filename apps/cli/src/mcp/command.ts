import { type Command, Option } from 'commander';
import type { McpOptions } from './options.ts';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description("Offer a server's tools to an AI agent, over MCP on standard input and output.")
    .addOption(
      new Option('--server <url>', 'the server; the token is in MATINEE_TOKEN')
        .env('MATINEE_URL')
        .default('http://localhost:5770'),
    )
    .option('--namespace <name>', "by default, the token's own")
    .option('--tools <sets>', 'sets of tools, such as core,page, or all (default: core)')
    .action(async (options: McpOptions) => {
      const { bridge } = await import('./bridge.ts');
      await bridge(options);
    });
}
