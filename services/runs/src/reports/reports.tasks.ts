import type { Artifact, ReportedResult } from '@matinee/results';
import { type ReportFormatName, reportFormats } from '@matinee/results/formats';
import { type Packed, unpack } from '@matinee/service-kit';

/** The pictures that a report shows. A worker can't read them, so it asks for them first. */
export async function picturesIn(
  format: ReportFormatName,
  results: Packed<ReportedResult>[],
): Promise<Artifact[]> {
  const wanted: Artifact[] = [];
  await reportFormats[format].write(results.map(unpack), (artifact) => {
    wanted.push(artifact);
    return Promise.resolve(new Uint8Array(artifact.size));
  });
  return wanted;
}

export async function write(
  format: ReportFormatName,
  results: Packed<ReportedResult>[],
  picturesByUrl: Map<string, Buffer>,
): Promise<Buffer> {
  const report = await reportFormats[format].write(results.map(unpack), ({ url }) => {
    const picture = picturesByUrl.get(url);
    return picture ? Promise.resolve(picture) : Promise.reject(new Error(`${url} is gone`));
  });
  return Buffer.from(report);
}
