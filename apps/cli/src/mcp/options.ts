export interface McpOptions {
  server: string;
  namespace?: string;
  tools?: string;
}
