import { findAppium } from '@matinee/drivers';
import { isMissing, lacks } from '../support/programs.ts';

export const lacksAndroid = () =>
  lacks('adb') || lacks('aapt2') || isMissing("Appium's driver", findAppium());
