export interface SyncOptions {
  server: string;
  namespace?: string;
  force?: boolean;
  dryRun?: boolean;
}
