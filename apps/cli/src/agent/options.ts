import type { RunOptions } from '../run/options.ts';

export interface AgentOptions extends Pick<
  RunOptions,
  | 'namespace'
  | 'baseUrl'
  | 'environment'
  | 'var'
  | 'label'
  | 'localRunner'
  | 'heal'
  | 'video'
  | 'json'
  | 'junit'
> {
  server: string;
  saved?: boolean;
  profile?: string;
  rerecord?: boolean;
  quiet?: boolean;
}
