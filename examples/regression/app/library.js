// The API that docs/openapi.json describes. It stores nothing, so its tests can run at once.
import { json } from 'node:stream/consumers';

const books = [
  { id: 'walden', title: 'Walden', author: 'Henry David Thoreau', genre: 'essay', copies: 36 },
  { id: 'emma', title: 'Emma', author: 'Jane Austen', genre: 'novel', copies: 12 },
  { id: 'ilias', title: 'Ἰλιάς', author: 'Homer', genre: 'poem', copies: 5 },
];

async function replyTo(request) {
  const { pathname, searchParams } = new URL(request.url, 'http://library');
  if (pathname === '/api/loans')
    return request.headers['x-library-card'] === 'card-42'
      ? [200, [{ book: 'emma', due: '2030-01-31' }]]
      : [401, { error: 'Show your library card' }];
  if (pathname === '/api/books' && request.method === 'POST') {
    const { title } = (await json(request).catch(() => null)) ?? {};
    return title ? [201, { id: 'new', title }] : [422, { error: 'A book needs a title' }];
  }
  if (pathname === '/api/books') {
    const wanted = searchParams.get('genre');
    return [200, books.filter(({ genre }) => !wanted || genre === wanted)];
  }
  const book = books.find(({ id }) => pathname === `/api/books/${id}`);
  return book ? [200, book] : [404, { error: 'No such book' }];
}

export async function answerLibrary(request, response) {
  const [status, body] = await replyTo(request);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
