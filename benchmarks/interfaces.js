// How long suites, targets, MCP calls and the studio take, on small and large inputs.
// `npm run bench:interfaces -- mcp` runs one part.
import { availableParallelism, loadavg } from 'node:os';
import { serveApp } from '../e2e/platform/support/app.ts';
import { timeMcp } from './interfaces/mcp.js';
import { pages } from './interfaces/orders.js';
import { timeStudio } from './interfaces/studio.js';
import { timeSuites } from './interfaces/suites.js';
import { timeTargets } from './interfaces/targets.js';

const parts = { suites: timeSuites, targets: timeTargets, mcp: timeMcp, studio: timeStudio };
const [only, rounds = 3] = process.argv.slice(2);
if (only && !parts[only]) throw new Error(`The parts are ${Object.keys(parts).join(', ')}`);

/** Each part gives one round's figures, as `{ row: { column: number } }`. */
function medians(results) {
  const middle = (row, column) =>
    results.map((each) => each[row][column]).toSorted((a, b) => a - b)[results.length >> 1];
  const cellsOf = (row) =>
    Object.keys(results[0][row]).map((column) => [column, Math.round(middle(row, column))]);
  return Object.fromEntries(
    Object.keys(results[0]).map((row) => [row, Object.fromEntries(cellsOf(row))]),
  );
}

const app = await serveApp(pages);
try {
  console.log(
    `${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, medians of ${rounds}, in ms`,
  );
  for (const time of only ? [parts[only]] : Object.values(parts)) {
    const results = [];
    for (let round = 0; round < Number(rounds); round++) results.push(await time(app.url));
    console.table(medians(results));
  }
} finally {
  app.close();
}
