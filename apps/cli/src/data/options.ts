export interface DataOptions {
  data?: string;
}
export interface RestoreOptions extends DataOptions {
  keys?: string;
}
