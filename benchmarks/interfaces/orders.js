// A table of orders, twenty divs deep, with a field and a button in each row.
const row = (n) => `<tr><td><a href="#${n}">Order ${n}</a><td><div><span>Customer ${n}</span></div>
  <td><input aria-label="Note ${n}"><td><button>Ship ${n}</button>`;

const page = (rows) => `<!doctype html><html lang="en"><title>Orders</title><h1>Orders</h1>
  <label>Courier <input></label><p role="status">Nothing yet</p>
  ${'<div>'.repeat(20)}<table>${Array.from({ length: rows }, (_, n) => row(n + 1)).join('')}</table>
  <script>
    document.querySelector('table').onclick = ({ target }) => {
      if (target.matches('button, span'))
        document.querySelector('p').textContent = 'Chose ' + target.textContent;
    };
  </script>`;

/** By their number of elements. A row has ten. */
export const sizes = [200, 20_000];
export const pages = Object.fromEntries(sizes.map((size) => [`/${size}`, page(size / 10)]));

/** Five rows, from the top of the table to its end. */
export const rowsToUse = (size) => [1, 2, 3, 4, 5].map((fifth) => (size / 50) * fifth);
