import { isElementVisible } from 'ivya/utils';
import { isFrame } from '../tree.ts';
import { basics } from './basics.ts';
import { judgeContrast } from './contrast.ts';
import { controls } from './controls.ts';
import { objection } from './forms.ts';
import { look } from './look.ts';
import { allElements, describe, elementOf, publish, refOf, requirePage } from './script.ts';

/** Text that is still fading in has less contrast than anyone will see. */
const isCalm = (): boolean =>
  document.readyState === 'complete' &&
  !document
    .getAnimations()
    .some(
      ({ playState, effect, timeline }) =>
        playState === 'running' &&
        timeline === document.timeline &&
        effect?.getTiming().iterations !== Infinity,
    );

publish('reader', {
  async calm(maxMs) {
    requirePage();
    const end = performance.now() + maxMs;
    while (!isCalm() && performance.now() < end)
      await new Promise((resolve) => setTimeout(resolve, 30));
  },
  size: () => allElements().length,
  frames: () =>
    allElements()
      .filter((each) => isFrame(each) && isElementVisible(each))
      .map(refOf),
  describe: (refs) => refs.map(elementOf).map((element) => (element ? describe(element) : null)),
  contrast(refs) {
    const verdicts = refs.flatMap((ref) => elementOf(ref) ?? []).map(judgeContrast);
    return {
      faults: verdicts.filter((verdict) => typeof verdict === 'object'),
      undecided: verdicts.filter((verdict) => verdict === 'undecided').length,
    };
  },
  basics,
  controls,
  look,
  objection(formRef) {
    const form = elementOf(formRef);
    return form && objection(form);
  },
});
