import { asUpload, dataOf } from '@matinee/api-client';
import { api, queryClient } from './api.ts';
import { filesQuery } from './lists.ts';

/** Gives the id by which a step names the file. */
export async function uploadFile(file: File): Promise<string> {
  const { id } = await dataOf(
    api.POST('/api/v1/ui-files', { params: { query: { name: file.name } }, ...asUpload(file) }),
  );
  await queryClient.invalidateQueries(filesQuery);
  return id;
}
