export type { Api } from './api.ts';
export { describeSchema } from './schema.ts';
export { type Services, startServices } from './services.ts';
export { startStores } from './stores.ts';
