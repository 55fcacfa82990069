import { serveSite } from '@matinee/testing/site';

const page = (buttons: string) => `<!doctype html><title>Note</title><h1>Your note</h1>
  <p><label>Title <input></label></p><div>${buttons}</div><p id="said"></p>
  <script>onclick = ({ target }) => target.matches('button') && (said.textContent = 'Did ' + target.textContent)</script>`;

const designs = {
  first: page('<button id="save">Save</button> <button id="cancel">Cancel</button>'),
  reworded: page('<button id="b1">Save changes</button> <button id="b2">Cancel</button>'),
  replaced: page('<button id="b1">Publish</button> <button id="b2">Cancel</button>'),
};

/** A page with a button to save, which can be redesigned. */
export async function serveNote() {
  let html = designs.first;
  const site = await serveSite({ '/': (_request, response) => response.end(html) });
  return { ...site, show: (design: keyof typeof designs) => void (html = designs[design]) };
}
