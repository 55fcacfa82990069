import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { serveSite } from '@matinee/testing/site';
import sharp from 'sharp';

const font = readFileSync(
  createRequire(import.meta.url).resolve(
    '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2',
  ),
);

const usual = { price: '18.90', tiny: '38', shift: 0, colour: '#2563eb' };

const page = ({ price, tiny, shift, colour }: typeof usual) => `<!doctype html><title>Order</title>
<style>
  @font-face { font-family: Late; src: url(/late.woff2); font-display: swap }
  body { font: 16px Late, serif; margin: 24px }
  .spinner { width: 24px; height: 24px; border: 4px solid #ddd; border-top-color: #36c; border-radius: 50%; animation: spin 0.7s linear infinite }
  .dots::after { content: '•••'; animation: fade 0.4s infinite alternate }
  h1 { animation: arrive 20s both }
  @keyframes spin { to { rotate: 1turn } }
  @keyframes fade { to { opacity: 0.1 } }
  @keyframes arrive { from { translate: -60px; opacity: 0 } to { color: #063 } }
  button { margin-left: ${20 + shift}px; padding: 8px 20px; border: 0; border-radius: 6px; color: #fff; background: #2563eb; font: inherit }
</style>
<h1>Your order</h1>
<div class="spinner"></div><p class="dots">Checking stock</p>
<svg width="40" height="20"><circle cy="10" r="6"><animate attributeName="cx" from="6" to="34" dur="0.9s" repeatCount="indefinite"/></circle></svg>
<iframe height="50" srcdoc="<style>@keyframes s { to { rotate: 1turn } }</style><p style='margin: 0; width: 20px; animation: s 1s infinite'>|"></iframe>
<p><input aria-label="Note" autofocus></p>
<p>Total <span id="price">${price}</span> </p>
<p><small id="tiny" style="font-size: 10px; color: #999">${tiny}</small></p>
<p>Now <span id="clock"></span></p>
<button>Pay</button>
<p style="margin-top: 50px"><a href="/" style="padding: 8px; color: #fff; background: ${colour}">Back</a></p>
<p><img loading="lazy" src="/late.png?near" alt="Near" width="60" height="40"></p>
<div style="width: 60px; height: 40px; background: url(/late.png?behind)"></div>
<p style="margin-top: 6000px"><img id="far" loading="lazy" src="/late.png?far" alt="Far" width="60" height="40"></p>
<script>
  setInterval(() => (clock.textContent = String(Math.random()).slice(0, 6 + Math.random() * 9)), 30);
  clock.textContent = 'soon';
  // After the load event, so that no navigation waits for it.
  addEventListener('load', () => document.body.insertAdjacentHTML('afterbegin', '<img src="/late.png?last" alt="" style="float: right">'));
</script>`;

/** A page that never stands still by itself: spinners, a caret, a clock, a late font and lazy images. */
export async function serveRestlessPage() {
  const picture = await sharp({
    create: { width: 60, height: 40, channels: 3, background: '#f80' },
  })
    .png()
    .toBuffer();
  let requests = 0;
  const late = (type: string, data: Buffer) => (_request, response) =>
    setTimeout(() => response.setHeader('content-type', type).end(data), (++requests * 137) % 500);
  const site = await serveSite({
    '/': (request, response) =>
      response.end(
        page({
          ...usual,
          ...JSON.parse(new URL(request.url, 'http://a').searchParams.get('with') ?? '{}'),
        }),
      ),
    '/late.woff2': late('font/woff2', font),
    '/late.png': late('image/png', picture),
  });
  return site;
}
