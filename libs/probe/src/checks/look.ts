import type { Look } from '@matinee/checks/page';
import { isElementVisible } from 'ivya/utils';
import { isNativeField } from '../controls.ts';
import { visibleText } from '../text.ts';
import { descendantsOf } from '../tree.ts';
import { allElements } from './script.ts';

const shortPage = 200;

const isBlank = (root: Element): boolean =>
  visibleText(root).shown === '' &&
  ![...descendantsOf(root)].some(
    (each) =>
      each.matches(
        'img, svg, canvas, video, iframe, embed, object, input, select, textarea, button',
      ) && isElementVisible(each),
  );

export function look(values: string[]): Look {
  const root = document.body ?? document.documentElement;
  const elements = allElements();
  const showing = (selector: string): Element[] =>
    elements.filter((each) => each.matches(selector) && isElementVisible(each));
  const text = visibleText(root).shown;
  const lowerText = text.toLowerCase();
  const typed = elements.filter(isNativeField).map(({ value }) => value.toLowerCase());
  const passwords = showing('input[type=password]');
  const main = elements.find((each) => each.matches('main, [role=main]') && each.checkVisibility());
  return {
    url: location.href,
    isLoading: document.readyState === 'loading' || showing('[aria-busy=true]').length > 0,
    isErrorPage: location.protocol === 'chrome-error:',
    isBlank: isBlank(root),
    hasBlankMain: main !== undefined && isBlank(main),
    headlines: [
      document.title,
      ...showing('h1, h2, [role=alert]').map((each) => visibleText(each).shown),
      text.length <= shortPage
        ? text
        : (/Traceback \(most recent call last\)/.exec(text)?.[0] ?? ''),
    ].filter((line) => line !== '' && line.length <= shortPage),
    hasSignInForm: passwords.length === 1 && !passwords[0]?.matches('[autocomplete~=new-password]'),
    hasInvalidField:
      showing('[aria-invalid=true], .is-invalid, .errorlist, .field_with_errors').length > 0,
    inText: values.filter((value) => lowerText.includes(value.toLowerCase())),
    inFields: values.filter((value) => typed.some((each) => each.includes(value.toLowerCase()))),
  };
}
