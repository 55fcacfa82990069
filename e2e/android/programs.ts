import { findAppium } from '@matinee/drivers';
import { isMissing, lacks } from '@matinee/testing/programs';

export const lacksAndroid = () =>
  lacks('adb') || lacks('aapt2') || isMissing("Appium's driver", findAppium());
