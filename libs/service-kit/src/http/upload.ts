import type { FastifyRequest } from 'fastify';

/** The content type of an upload. `curl --data-binary` claims a form, which says nothing about the file. */
export function uploadedType({ headers }: FastifyRequest): string | undefined {
  const type = headers['content-type']?.slice(0, 200);
  return type === 'application/x-www-form-urlencoded' ? undefined : type;
}

export const unknownType = 'application/octet-stream';
