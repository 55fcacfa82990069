import { escapeTemplate, mapTexts } from '@matinee/steps';

/** Makes what was read from a page safe in a step, where `{{` would begin a variable. */
export const asTemplates = <Value>(value: Value): Value => mapTexts(value, escapeTemplate);
