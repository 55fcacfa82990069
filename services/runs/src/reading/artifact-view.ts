import type { Artifact } from '@matinee/results';
import { namespaceQuery } from '@matinee/service-kit';
import type { Artifact as Row } from '../generated/client.ts';

export function presentArtifact({ id, name, contentType, size }: Row): Artifact {
  return {
    name,
    url: `/api/v1/artifacts/${id}/${encodeURIComponent(name)}${namespaceQuery()}`,
    contentType,
    size,
  };
}
