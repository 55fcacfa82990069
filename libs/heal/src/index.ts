export * from './fingerprint.ts';
export * from './judge.ts';
export { describeTraits, type Traits } from './traits.ts';
export { rejectedVeto, vetoOfRenamed, type Wanted } from './vetoes.ts';
export * from './wanted.ts';
export * from './write-back.ts';
export * from './second-opinion.ts';
