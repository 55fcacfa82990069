const films = [
  { title: 'Paper Moons', about: '1:00 pm · Comedy', price: 8 },
  { title: 'The Long Tide', about: '2:30 pm · Drama', price: 9 },
  { title: 'Orbit Nine', about: '4:15 pm · Sci-fi', price: 11 },
];
const taken = new Set(['A3', 'A4', 'B8', 'C1', 'C2', 'C6']);

const filmCards = films.map(
  ({ title, about, price }, index) => `
    <label class="film">
      <input type="radio" name="film" value="${title}" aria-label="${title}" data-price="${price}" ${index === 0 ? 'checked' : ''}>
      <span class="poster"></span><b>${title}</b><small>${about} · $${price}</small>
    </label>`,
);
const seats = ['A', 'B', 'C']
  .flatMap((row) => Array.from({ length: 8 }, (_seat, index) => `${row}${index + 1}`))
  .map(
    (seat) =>
      `<input type="checkbox" name="seat" value="${seat}" aria-label="Seat ${seat}" ${taken.has(seat) ? 'disabled' : ''}>`,
  );

export const style = `
  * { box-sizing: border-box; margin: 0; }
  body { background: #faf6ef; color: #2b2320; font: 16px/1.4 system-ui, sans-serif; }
  header { padding: 18px 24px; background: #7c1d2b; color: #fff; text-align: center; }
  h1 { font: 600 28px Georgia, serif; }
  form { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 32px; max-width: 1000px; margin: 28px auto; padding: 0 24px; }
  section { flex: 2 1 420px; }
  fieldset { min-width: 0; margin-bottom: 24px; padding: 0; border: 0; }
  legend, h2 { margin-bottom: 10px; padding: 0; font-size: 17px; font-weight: 600; }
  small { color: #6b5f58; }
  :focus-visible { outline: 3px solid #2563eb; outline-offset: 2px; }
  .films { display: grid; grid-template-columns: repeat(3, 1fr); gap: 14px; }
  .film { position: relative; display: grid; padding: 8px; border-radius: 14px; background: #fff; }
  .film input { position: absolute; inset: 0; width: 100%; height: 100%; border: 2px solid #e8dfd2; border-radius: inherit; appearance: none; cursor: pointer; }
  .film input:checked { border-color: #7c1d2b; }
  .poster { height: 130px; margin-bottom: 8px; border-radius: 8px; background: radial-gradient(circle at 68% 38%, #fff7d6 22px, #0000 23px), linear-gradient(#f6b35c, #e2596b); }
  .film:nth-child(2) .poster { background: radial-gradient(120% 50% at 30% 100%, #0f4c6b 98%, #0000), linear-gradient(#bfe6ee, #3f9bb8); }
  .film:nth-child(3) .poster { background: radial-gradient(circle, #f3c969 18px, #0000 19px 40px, #ffffff70 41px 42px, #0000 43px), linear-gradient(#1e1b4b, #6d3fb0); }
  .screen { display: block; margin-bottom: 14px; padding-top: 4px; border-top: 4px solid #cdbfac; border-radius: 50% 50% 0 0 / 12px; text-align: center; }
  .seats { display: grid; grid-template-columns: repeat(8, 1fr); gap: 10px; }
  .seats input { display: grid; place-content: center; height: 42px; border: 2px solid #cdbfac; border-radius: 12px 12px 5px 5px; background: #fff; color: inherit; font: 13px system-ui, sans-serif; appearance: none; cursor: pointer; }
  .seats input::before { content: attr(value); }
  .seats input:checked { border-color: #7c1d2b; background: #7c1d2b; color: #fff; }
  .seats input:disabled { border-color: #0000; background: #ebe3d6; color: #a2968a; cursor: not-allowed; }
  aside { display: grid; flex: 1 1 260px; gap: 12px; padding: 22px; border: 2px solid #e8dfd2; border-radius: 14px; background: #fff; }
  aside h2 { margin: 0; }
  dl { display: grid; grid-template-columns: auto 1fr; gap: 6px 16px; }
  dt { color: #6b5f58; }
  dd { font-weight: 600; text-align: right; }
  aside input, button { width: 100%; margin-top: 4px; padding: 10px 12px; border: 1px solid #a2968a; border-radius: 8px; font: inherit; }
  button { border: 0; background: #7c1d2b; color: #fff; font-weight: 600; cursor: pointer; }
  aside p:empty { display: none; }
  [role=alert] { color: #b91c1c; }
  [role=status] { padding: 12px; border-radius: 8px; background: #dcfce7; color: #14532d; overflow-wrap: anywhere; }
`;

export const script = `
  const form = document.forms[0];
  const show = (selector, text) => (form.querySelector(selector).textContent = text);
  const chosenSeats = () => [...form.querySelectorAll('[name=seat]:checked')];
  const names = (seats) => seats.map((seat) => seat.value).join(', ');

  function showOrder() {
    const film = form.querySelector('[name=film]:checked');
    show('[data-testid=film]', film.value);
    show('[data-testid=seats]', names(chosenSeats()) || 'None yet');
    show('[data-testid=total]', '$' + film.dataset.price * chosenSeats().length);
  }

  form.addEventListener('change', showOrder);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const seats = chosenSeats();
    const guest = form.guest.value.trim();
    const problem = seats.length === 0 ? 'Choose at least one seat.' : guest ? '' : 'Tell us your name.';
    show('[role=alert]', problem);
    show('[role=status]', problem ? '' : 'Enjoy ' + form.film.value + ', ' + guest + '! Your seats: ' + names(seats) + '.');
  });
  showOrder();
`;

export const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The Marquee box office</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<header><h1>The Marquee</h1>A make-believe box office, to try Matinee on</header>
<main>
  <form>
    <section>
      <fieldset><legend>Choose a film</legend><div class="films">${filmCards.join('')}</div></fieldset>
      <fieldset><legend>Choose your seats</legend><small class="screen">Screen</small><div class="seats">${seats.join('')}</div></fieldset>
    </section>
    <aside>
      <h2>Your order</h2>
      <dl>
        <dt>Film</dt><dd data-testid="film"></dd>
        <dt>Seats</dt><dd data-testid="seats"></dd>
        <dt>Total</dt><dd data-testid="total"></dd>
      </dl>
      <label>Your name<input name="guest" autocomplete="off"></label>
      <button>Book tickets</button>
      <p role="alert"></p>
      <p role="status"></p>
    </aside>
  </form>
</main>
<script>${script}</script>
</html>`;
