import { findAppium } from '@matinee/drivers';
import { lacks } from '../support/programs.ts';

export const lacksAndroid = () =>
  lacks('adb') || lacks('aapt2') || lacks("Appium's driver", findAppium() ?? '');
