export { type Comparison, compareImages } from './compare.ts';
export { BadImage, measureImage, paintMasks, prepareMockup } from './images.ts';
export type { Rectangle } from './pixels.ts';
