import { invalid } from '@matinee/service-kit';
import { sizeOf } from '@matinee/steps';

const maxValues = 10_000_000;
const maxMegabytes = 200;

/** Adds up a batch as it is made, because tests, environments, screens and rows multiply. */
export class BatchSize {
  private values = 0;
  private characters = 0;

  add(value: unknown, times = 1): void {
    const { values, characters } = sizeOf(value);
    this.values += values * times;
    this.characters += characters * times;
    if (this.values > maxValues || this.characters > maxMegabytes * 2 ** 20)
      throw invalid(
        `The tests and rows of one batch can hold at most ${maxValues.toLocaleString('en')} values and ${maxMegabytes} MB. Run fewer at a time.`,
      );
  }
}
