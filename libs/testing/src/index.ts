export type { Api } from './api.ts';
export { type Services, startServices } from './services.ts';
export { startStores } from './stores.ts';
