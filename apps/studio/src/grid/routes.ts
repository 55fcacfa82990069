import { pageRoute } from '../frame/routes.tsx';

export const gridRoutes = [
  pageRoute('grid', () => import('./grid-page.tsx'), 'GridPage'),
  pageRoute('grid/phones/$id', () => import('./phones/phone-page.tsx'), 'PhonePage'),
] as const;
