import { foundBaselineSchema } from '@matinee/contracts';
import { jsonCodec } from '@matinee/steps';

export const masksCodec = jsonCodec(
  'list of masks',
  foundBaselineSchema.shape.baseline.unwrap().shape.masks,
);
