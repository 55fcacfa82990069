export interface App {
  app: string;
  appVersion?: string;
}

export const isApk = (name: string): boolean => /\.apk$/i.test(name);
