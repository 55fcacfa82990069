import { lacking } from '@matinee/replay';

export const lacks = (capability: string): Error => lacking({ engine: 'lightweight' }, capability);
