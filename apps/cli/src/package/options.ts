interface ServerOptions {
  server: string;
  namespace?: string;
}

export interface ExportOptions extends ServerOptions {
  id?: string[];
  folder?: string[];
  tag?: string[];
}

export interface ImportOptions extends ServerOptions {
  folder?: string;
  dryRun?: boolean;
}
