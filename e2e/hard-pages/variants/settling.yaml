- page: |
    <p id="total">Total: $50</p><p role="alert" hidden>Refused</p>
    <button onclick="fetch('echo?delay=400').then(() => ($('#total').textContent = 'Total: $70'))">Recalculate</button>
    <button onclick="fetch('echo?delay=200').then((r) => r.text()).then(() => fetch('echo/next?delay=200')).then(() => setTimeout(refuse, 600))">Chain</button>
    <button onclick="const x = new XMLHttpRequest(); x.open('GET', 'echo?delay=400'); x.onload = refuse; x.send()">Xhr</button>
    <button onclick="const id = setInterval(() => (clearInterval(id), refuse()), 600)">Interval</button>
    <button onclick="load()">Lazy</button>
    <button onclick="fetch('$OTHER$HERE/echo?delay=500', { mode: 'no-cors' }).then(refuse)">Elsewhere</button>
    <button onclick="new Worker('worker.js').onmessage = refuse; setTimeout(() => {}, 900)">Worker</button>
    <button>Nothing</button>
    <script>window.load = () => import('./late.js?delay=400'); window.refuse = () => ($('[role=alert]').hidden = false)</script>
  files:
    late.js: refuse()
    worker.js: fetch('echo/work?delay=1300').then(() => postMessage(1))
    total.yaml: "{ name: Total, steps: [{ type: assertText, target: '#total', value: $50, timeoutMs: 800 }] }"
  tests:
    - name: total-is-about-to-change
      steps: [{ type: click, target: Recalculate }, { type: assertText, target: '#total', value: $50 }]
      expect: { failedStep: 2 }
    - name: total-is-about-to-change-in-a-sub-flow
      steps: [{ type: click, target: Recalculate }, { type: use, test: total.yaml }]
      expect: { failedStep: 2 }
    - name: script-is-about-to-be-false
      steps: [{ type: click, target: Recalculate }, { type: assertScript, script: "$('#total').textContent.endsWith('50')" }]
      expect: { failedStep: 2 }
    - name: extract-waits-for-the-new-value
      steps:
        - { type: click, target: Recalculate }
        - { type: extract, target: '#total', as: total }
        - { type: assertScript, script: "vars.total === 'Total: $70'" }
    - name: error-at-the-end-of-a-chain
      steps: [{ type: click, target: Chain }, &noError { type: assertHidden, target: Refused }]
      expect: { failedStep: 2 }
    - name: error-after-an-xhr
      steps: [{ type: click, target: Xhr }, *noError]
      expect: { failedStep: 2 }
    - name: error-after-one-round-of-an-interval
      steps: [{ type: click, target: Interval }, *noError]
      expect: { failedStep: 2 }
    - name: error-from-a-lazy-script
      steps: [{ type: click, target: Lazy }, *noError]
      expect: { failedStep: 2 }
    - name: error-after-a-call-to-another-site
      steps: [{ type: click, target: Elsewhere }, *noError]
      expect: { failedStep: 2 }
    - name: error-after-a-call-of-a-worker
      steps: [{ type: click, target: Worker }, *noError]
      expect: { failedStep: 2 }
    - name: error-of-an-earlier-action
      steps: [{ type: click, target: Chain }, { type: click, target: Nothing }, *noError]
      expect: { failedStep: 3 }
    - name: wait-until-settled
      steps:
        - { type: click, target: Chain }
        - { type: wait, until: settled }
        - { type: evaluate, script: "effect(String($('[role=alert]').hidden))" }
      expect: { effects: ['false'] }

- page: |
    <p id="tip">Tip</p><time></time><button onclick="$('#tip').remove(); poll('click')">Close</button>
    <script>
      const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
      async function poll(name) { for (let n = 0; ; n++) await fetch(`echo/${name}?delay=50&n=${n}`), await sleep(100); }
      const tick = () => (($('time').textContent = Date.now()), setTimeout(tick, 500 - (Date.now() % 100)));
      const longPoll = () => fetch('echo/events?delay=300').then(longPoll);
      poll('load'); tick(); longPoll();
      setInterval(() => fetch('echo/beat?delay=200', { method: 'POST' }), 100);
    </script>
  tests:
    - name: polls-and-clocks-are-not-waited-for
      steps: [{ type: click, target: Close }, &closed { type: assertHidden, target: Tip }, *closed, { type: reload }]
      expect: { notes: [] }

- page: |
    <ul></ul><a href="index.html?effect=left">Leave</a>
    <button onclick="fetch('echo?delay=500', { method: 'PUT' }).then(() => effect('saved'))">Save</button>
    <button onclick="setTimeout(() => fetch('echo?delay=200', { method: 'PUT' }).then(() => effect('saved')), 500)">Debounce</button>
    <button onclick="add(403)">Add refused</button><button onclick="add(200)">Add</button>
    <button onclick="show('Checking'); fetch('echo?status=422&delay=1500', { method: 'POST' }).then(() => show('Taken'))">Check</button>
    <script>
      async function add(status) {
        $('ul').innerHTML = '<li>Milk</li>';
        if (!(await fetch(`echo?delay=1000&status=${status}`, { method: 'POST' })).ok) $('ul').innerHTML = '';
      }
    </script>
  files:
    checking.yaml: "{ name: Checking, steps: [{ type: assertText, target: '#status', value: Checking }] }"
  tests:
    - name: run-ends-after-its-write
      steps: [{ type: click, target: Save }]
      expect: { effects: [saved] }
    - name: reload-waits-for-a-debounced-write
      steps: [{ type: click, target: Debounce }, { type: reload }]
      expect: { effects: [saved] }
    - name: link-waits-for-a-write
      steps: [{ type: click, target: Save }, { type: click, target: Leave }]
      expect: { effects: [saved, left] }
    - name: row-is-taken-back
      steps: [{ type: click, target: Add refused }, { type: assertVisible, target: Milk }]
      expect: { failedStep: 2, error: until the server refused a write }
    - name: row-is-taken-back-before-a-reload
      steps: [{ type: click, target: Add refused }, { type: assertVisible, target: Milk }, { type: reload }]
      expect: { failedStep: 2 }
    - name: row-stays
      steps: [{ type: click, target: Add }, { type: assertVisible, target: Milk }]
    - name: busy-state-then-a-refusal
      steps:
        - { type: click, target: Check }
        - { type: use, test: checking.yaml }
        - { type: assertText, target: '#status', value: Taken }

- page: |
    <input aria-label="Code" oninput="clearTimeout(this.timer); this.timer = setTimeout(() => (this.value = ''), 800)">
    <input id="message" aria-label="Message" oninput="setTimeout(() => {}, 900)">
    <input aria-label="Draft" oninput="show('Saving'); clearTimeout(this.timer); this.timer = setTimeout(() => show('Saved'), 1000)">
    <button onclick="effect($('#message').value); $('#message').value = ''">Send</button><button>Next</button>
    <label><input type="checkbox" onchange="fetch('echo?delay=600').then(() => (this.checked = false))"> Alerts</label>
    <select aria-label="Size" onchange="fetch('echo?delay=600&status=409', { method: 'PUT' }).then(() => (this.value = 'S'))"><option>S</option><option>L</option></select>
    <select aria-label="Command" onchange="show(this.value); this.selectedIndex = 0"><option>Choose</option><option>Archive</option></select>
    <select aria-label="Broken" onchange="setTimeout(() => (this.value = ''), 400)"><option></option><option>Red</option></select>
    <time></time><script>setInterval(() => ($('time').textContent = Date.now()), 50)</script>
  tests:
    - name: fill-is-taken-back-after-the-next-action
      steps: [{ type: fill, target: { label: Code }, value: a }, { type: click, target: Next }, { type: click, target: Next }]
      expect: { failedStep: 1, error: the page changed it afterwards }
    - name: fill-that-may-fail-is-taken-back
      steps:
        - { type: fill, target: { label: Code }, value: a, name: code, allowFail: true }
        - { type: click, target: Send, onlyIf: code }
      expect: { warnings: [allowedFailure] }
    - name: next-action-clears-the-field
      steps: [{ type: fill, target: { label: Message }, value: hi }, { type: click, target: Send }]
      expect: { effects: [hi] }
    - name: busy-state-of-a-fill
      steps:
        - { type: fill, target: { label: Draft }, value: a }
        - { type: assertText, target: '#status', value: Saving }
    - name: check-is-taken-back-before-the-next-action
      steps: [{ type: check, target: { label: Alerts } }, { type: click, target: Send }]
      expect: { failedStep: 1 }
    - name: choice-is-refused
      steps: [{ type: select, target: { label: Size }, value: L }]
      expect: { failedStep: 1 }
    - name: choice-is-a-command
      steps: [{ type: select, target: { label: Command }, value: Archive }]
    - name: choice-is-dropped-beside-a-clock
      steps: [{ type: select, target: { label: Broken }, value: Red }]
      expect: { failedStep: 1, error: the choice did nothing else }

- page: |
    <input aria-label="Find" oninput="fetch('echo?delay=500').then(() => $('li').remove())">
    <ul><li>Ann <button onclick="effect('Ann')">Edit</button></li><li>Ben <button onclick="effect('Ben')">Edit</button></li></ul>
  tests:
    - name: scope-by-position-waits-for-the-filter
      steps:
        - { type: fill, target: { label: Find }, value: b }
        - { type: click, target: { text: Edit, scope: { role: listitem, nth: 0 } } }
      expect: { effects: [Ben] }

- page: <iframe src="inner.html"></iframe>
  files:
    inner.html: <button onclick="setTimeout(() => show('Refused'), 700)">Save</button>
  tests:
    - name: error-from-a-timer-in-a-frame
      steps:
        - { type: click, target: { text: Save, frame: { css: iframe } } }
        - { type: assertHidden, target: { text: Refused, frame: { css: iframe } } }
      expect: { failedStep: 2 }

- page: |
    <script>
      const { toString } = Function.prototype;
      const all = { setTimeout, setInterval, clearTimeout, fetch, toString, send: XMLHttpRequest.prototype.send, json: Response.prototype.json };
      const odd = Object.entries(all).filter(([name, value]) => value.name !== name || !toString.call(value).includes(`function ${name}(`) || !/native code/.test(String(value)));
      const timer = new Promise((done) => setTimeout((...given) => done(given.join()), 0, 1, 2));
      timer.then((given) => show(`odd: [${odd.map(([name]) => name)}], given: ${given}, length: ${setTimeout.length > 0}`));
    </script>
  tests:
    - name: built-ins-look-as-they-did
      steps: [{ type: assertText, target: '#status', value: 'odd: [], given: 1,2, length: true' }]

- page: |
    <script>const id = setInterval(() => (clearInterval(id), fetch('echo?delay=200').then(() => show('Rent'))), 300)</script>
  tests:
    - name: list-loads-after-one-round-of-an-interval
      steps: [{ type: assertHidden, target: Rent }]
      expect: { failedStep: 1 }

- page: |
    <script>
      const opening = indexedDB.open('notes');
      opening.onupgradeneeded = () => opening.result.createObjectStore('notes');
      const write = (left) => {
        const transaction = opening.result.transaction('notes', 'readwrite');
        transaction.objectStore('notes').put('Rent', left);
        transaction.oncomplete = () => (left ? write(left - 1) : show('Rent'));
      };
      opening.onsuccess = () => write(20);
    </script>
  tests:
    - name: list-loads-from-a-database-in-the-browser
      steps: [{ type: assertHidden, target: Rent }]
      expect: { failedStep: 1 }

- page: |
    <button onmouseup="effect(`up`)">Next</button>
    <p id="card" onmouseup="effect('up')">Card</p><p>Done</p>
    <div style="position: fixed; inset: 100px 0 0" onmouseup="effect('up')"></div>
    <style>#card { margin-top: 120px }</style>
  tests:
    - name: covered-card-gets-no-release
      steps: [{ type: hover, target: Next }, { type: drag, target: Card, to: Done }]
      expect: { failedStep: 2 }

- page: |
    <h1>List</h1><p id="row">Milk</p>
    <button onclick="save(422, 0).then(() => toast('Refused'))">Save</button>
    <button onclick="show('Added'); save(403, 800).then(() => show(''))">Add</button>
    <button onclick="show('Checking'); save(409, 800).then(() => show(''))">Check</button>
    <button onclick="batch()">Batch</button><button onclick="pages()">Pages</button><button onclick="fade(performance.now())">Fade</button>
    <select aria-label="Plan" onchange="save(200, 100).then(() => (this.selectedIndex = 0))"><option>Free</option><option>Pro</option></select>
    <select aria-label="Dressed" onfocus="$('button').focus()" onchange="effect(this.value)"><option>A</option><option>B</option></select>
    <script>
      const save = (status, delay, body) => fetch(`echo?status=${status}&delay=${delay}`, { method: 'POST', body });
      const toast = (text) => (show(text), setTimeout(() => show(''), 4000));
      async function batch() { for (let n = 0; n < 12; n++) await save(200, 100, `row ${n}`); effect('all'); }
      async function pages() { for (let n = 1; n <= 6; n++) await fetch(`echo?delay=100&page=${n}`); show('Last'); }
      const fade = (began) => requestAnimationFrame(() => (performance.now() - began < 400 ? fade(began) : save(500, 0)));
    </script>
  tests:
    - name: error-goes-away-by-itself
      steps: [{ type: click, target: Save }, { type: assertHidden, target: Refused, timeoutMs: 10000 }]
      expect: { failedStep: 2 }
    - name: error-is-seen-and-then-goes-away
      steps: [{ type: click, target: Save }, { type: assertVisible, target: Refused }, { type: assertHidden, target: Refused }]
    - name: rollback-behind-a-check-of-something-else
      steps: [{ type: click, target: Add }, { type: assertVisible, target: Added }, { type: assertVisible, target: List }]
      expect: { failedStep: 2 }
    - name: busy-state-then-an-expected-refusal
      steps: [{ type: click, target: Check }, { type: assertVisible, target: Checking }, { type: assertResponse, url: echo, status: 409 }]
    - name: batch-of-writes-is-no-poll
      steps: [{ type: click, target: Batch }]
      expect: { effects: [all] }
    - name: paging-is-no-poll
      steps: [{ type: click, target: Pages }, { type: assertHidden, target: Last }]
      expect: { failedStep: 2 }
    - name: write-after-an-animation
      steps: [{ type: click, target: Fade }]
      expect: { failedStep: 1 }
    - name: choice-is-sent-and-lost
      steps: [{ type: select, target: { label: Plan }, value: Pro }]
      expect: { failedStep: 1 }
    - name: list-hands-its-focus-on
      steps: [{ type: select, target: { label: Dressed }, value: B }]
      expect: { effects: [B] }

- page: <script>fetch('echo/socket.io/?transport=polling&hang')</script>
  tests:
    - name: polling-socket-is-not-waited-for
      steps: [{ type: assertHidden, target: Error }]
      expect: { notes: [] }

- page: <script>fetch('echo?status=401&delay=400').then(() => history.replaceState(null, '', '/login'))</script>
  tests:
    - name: guard-sends-the-user-elsewhere
      steps: [{ type: assertURL, value: $HERE }]
      expect: { failedStep: 1 }
