export interface UpOptions {
  port: number;
  host: string;
  gridPort?: number;
  data: string;
  slots?: number;
}
