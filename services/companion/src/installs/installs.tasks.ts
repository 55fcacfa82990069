import { BadApk, readApk } from '@matinee/apk';
import { invalid } from '@matinee/service-kit';

export function packageOf(apk: Buffer): string {
  try {
    return readApk(apk).package;
  } catch (error) {
    throw error instanceof BadApk ? invalid(error.message) : error;
  }
}
