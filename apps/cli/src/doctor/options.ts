export interface DoctorOptions {
  install?: boolean;
  yes?: boolean;
  quiet?: boolean;
  forRunner?: boolean;
}
