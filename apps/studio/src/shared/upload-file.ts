import { asUpload, dataOf } from '@matinee/api-client';
import { api, refresh } from './api.ts';
import { fileRoutes } from './lists.ts';

/** Gives the id by which a step names the file. */
export async function uploadFile(file: File): Promise<string> {
  const { id } = await dataOf(
    api.POST('/api/v1/ui-files', { params: { query: { name: file.name } }, ...asUpload(file) }),
  );
  await refresh(...fileRoutes);
  return id;
}
