import { itemsIn } from './reading.ts';
import { sceneOf, type Source } from './scene.ts';

export { itemsIn, sceneOf };

export function checkScenes(sources: Source[], rules: Source[]): void {
  for (const source of sources) sceneOf(source, rules);
}
