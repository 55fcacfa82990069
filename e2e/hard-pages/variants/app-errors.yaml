- page: |
    <button onclick="send('echo/orders/12?status=500&delay=300'); show('Deleted')">Delete</button>
    <button onclick="send('echo/orders?drop').catch(() => {})">Cut off</button>
    <button onclick="const stop = new AbortController(); send('echo/orders?delay=2000', '', stop.signal).catch(() => {}); setTimeout(() => stop.abort(), 100)">Abort</button>
    <button onclick="retry()">Retry</button>
    <button onclick="send('echo/orders?status=503', 'a').then(() => send('echo/orders', 'b'))">Other body</button>
    <button onclick="send(`echo/orders?status=${(window.clicks = (window.clicks ?? 0) + 1) === 1 ? 500 : 200}`, 'a').then(() => show(window.clicks))">Add</button>
    <button onclick="navigator.sendBeacon('echo/stats?status=500', 'x'); setTimeout(() => {}, 300)">Beacon</button>
    <button onclick="fetch('echo/news?status=500').then(() => show('Done'))">Read</button>
    <button onclick="setTimeout(() => send('echo/draft?status=500'), 900)">Later</button>
    <button>Nothing</button> <a href="index.html?status=502">Reports</a>
    <script>
      const send = (url, body, signal) => fetch(url, { method: 'POST', body, signal });
      async function retry() {
        for (const status of [503, 503, 200]) if (!(await send(`echo/orders?status=${status}`, 'a')).ok) await new Promise((done) => setTimeout(done, 400));
      }
    </script>
  files:
    delete.yaml: '{ name: Delete, steps: [{ type: click, target: Delete }] }'
  tests:
    - name: write-answers-500
      steps: [&delete { type: click, target: Delete }, { type: assertText, target: '#status', value: Deleted }]
      expect: { failedStep: 1, error: [answered 500, 'allowErrors: ["**/write-answers-500/echo/orders/*"]'] }
    - name: write-answers-500-in-a-sub-flow
      steps: [{ type: use, test: delete.yaml }, &nothing { type: click, target: Nothing }]
      expect: { failedStep: 1 }
    - name: write-answers-500-in-the-setup
      open: false
      before: [{ type: goto, url: $HERE/ }, *delete]
      steps: [*nothing]
      expect: { verdict: broken }
    - name: debounced-write-answers-500
      steps: [{ type: click, target: Later }, *nothing]
      expect: { failedStep: 1 }
    - name: write-loses-its-connection
      steps: [{ type: click, target: Cut off }]
      expect: { failedStep: 1 }
    - name: link-leads-to-a-502
      steps: [{ type: click, target: Reports }]
      expect: { failedStep: 1 }
    - name: another-write-succeeds
      steps: [{ type: click, target: Other body }]
      expect: { failedStep: 1 }
    - name: second-click-is-no-retry
      steps:
        - { type: click, target: Add }
        - { type: assertText, target: '#status', value: '1' }
        - { type: click, target: Add }
      expect: { failedStep: 1 }
    - name: error-is-allowed-on-the-step
      steps: [{ type: click, target: Delete, allowErrors: ['**/orders/*'] }]
      expect: { warnings: [] }
    - name: error-is-allowed-on-the-test
      allowErrors: ['/orders.\d+/']
      steps: [*delete]
    - name: error-is-allowed-on-another-step
      steps: [{ type: click, target: Nothing, allowErrors: ['**/orders/*'] }, *delete]
      expect: { failedStep: 2 }
    - name: error-is-expected-only-once
      steps: [*delete, { type: assertResponse, url: /orders, status: 500 }, *delete]
      expect: { failedStep: 3 }
    - name: error-comes-from-a-rule
      networkRules: [{ urlPattern: '/orders/', action: stub, status: 500 }, { urlPattern: '/draft/', action: block }]
      steps: [*delete, { type: click, target: Later }]
    - name: mock-gives-no-answer
      networkRules: [{ urlPattern: '/orders/', action: mock, redirectUrl: '$HERE/echo/mocked?drop' }]
      steps: [*delete]
      expect: { failedStep: 1 }
    - name: page-aborts-its-write
      steps: [{ type: click, target: Abort }]
    - name: third-try-succeeds
      steps: [{ type: click, target: Retry }]
    - name: beacon-answers-500
      steps: [{ type: click, target: Beacon }]
      expect: { warnings: [] }
    - name: read-answers-500
      steps: [{ type: click, target: Read }, { type: assertText, target: '#status', value: Done }]
      expect: { warnings: [serverError] }

- page: |
    <img src="missing.png" alt="Logo"><p class="row">One</p><p class="row" hidden>Two</p>
    <button onclick="null.save()">Save</button>
  tests:
    - name: trouble-is-a-warning
      steps:
        - { type: click, target: Save }
        - { type: assertCount, target: .row, count: 2 }
        - { type: assertVisible, target: Saved, allowFail: true, timeoutMs: 100 }
      expect: { warnings: [allowedFailure, brokenImage, exception, hiddenMatches] }

- page: |
    <button onclick="upload('a', 500).then(() => upload('b', 200))">Two files</button>
    <button onclick="upload('a', 503).then(() => upload('a', 200))">One file twice</button>
    <button onclick="send('id=1&status=500').then(() => send('id=2'))">Two rows</button>
    <button onclick="send('status=503').then(() => setTimeout(() => send(''), 1500))">Back off</button>
    <button onclick="send('cut').then((reply) => reply.text()).catch(() => {})">Cut</button>
    <script>
      const send = (query, body) => fetch(`echo/files?${query}`, { method: 'POST', body });
      function upload(name, status) {
        const form = new FormData();
        form.append('file', new File([name], name));
        return send(`status=${status}`, form);
      }
    </script>
  tests:
    - name: another-file-succeeds
      steps: [{ type: click, target: Two files }]
      expect: { failedStep: 1 }
    - name: same-file-succeeds
      steps: [{ type: click, target: One file twice }]
    - name: another-row-succeeds
      steps: [{ type: click, target: Two rows }]
      expect: { failedStep: 1 }
    - name: retry-comes-after-a-while
      steps: [{ type: click, target: Back off }]
    - name: reply-to-a-write-is-cut-short
      steps: [{ type: click, target: Cut }]
      expect: { failedStep: 1 }
    - name: response-is-of-a-longer-address
      steps: [{ type: click, target: One file twice }, { type: assertResponse, url: /file }]
      expect: { failedStep: 2 }

- page: |
    <button onclick="new Worker('worker.js').onmessage = () => show('Done')">Sync</button>
    <form method="post" action="echo?status=500" target="sink"><button>Send</button></form><iframe name="sink"></iframe>
  files:
    worker.js: fetch('echo?status=500', { method:'POST' }).then(() => postMessage(1))
  tests:
    - name: write-of-a-worker-answers-500
      steps: [{ type: click, target: Sync }, { type: assertVisible, target: Done }]
      expect: { failedStep: 1 }
    - name: form-in-a-frame-answers-500
      steps: [{ type: click, target: Send }]
      expect: { failedStep: 1 }
