/** Gives each file to the shard with the least work so far, the longest first. A new file counts as an average one. */
export function splitByDuration(
  files: string[],
  durations: Map<string, number>,
  total: number,
): [file: string, shard: number][] {
  const known = files.flatMap((file) => durations.get(file) ?? []);
  const average = known.reduce((sum, ms) => sum + ms, 0) / (known.length || 1);
  const durationOf = (file: string): number => Math.max(1, durations.get(file) ?? average);
  const loads = Array.from({ length: total }, () => 0);
  return [...new Set(files)]
    .toSorted((a, b) => durationOf(b) - durationOf(a))
    .map((file) => {
      const least = Math.min(...loads);
      const index = loads.indexOf(least);
      loads[index] = least + durationOf(file);
      return [file, index + 1];
    });
}
