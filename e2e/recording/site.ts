import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveSite } from '@matinee/testing/site';

const fixture = (name: string) =>
  readFileSync(join(import.meta.dirname, `fixtures/${name}.html`), 'utf8');
const notFound = (_request, response) => response.writeHead(404).end('Not found');

/** Serves each fixture at /NAME, and any markup at the address that `page` gives for it. */
export async function serveFixtures() {
  const pages = { '/missing': notFound, '/gone': notFound };
  for (const name of ['article', 'login', 'vault']) pages[`/${name}`] = fixture(name);
  const site = await serveSite(pages);
  return {
    ...site,
    page(markup: string) {
      const path = `/page-${Object.keys(pages).length}.html`;
      pages[path] = `<!doctype html>${markup}`;
      return site.url + path;
    },
  };
}
