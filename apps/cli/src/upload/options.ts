export interface UploadOptions {
  server: string;
  namespace?: string;
  suite?: string;
  branch?: string;
  commit?: string;
  environment?: string;
  gate?: boolean;
}
