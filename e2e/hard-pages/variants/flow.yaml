- page: |
    <button onclick="effect('one')">One</button>
    <input aria-label="Word" onkeydown="if (event.key === 'Enter') effect(this.value)">
    <button id="more" onclick="more()">More</button>
    <a href="/orders/731?tab=1">Order {{literal}}</a> <b id="late"></b>
    <button onclick="navigator.clipboard.writeText('INV-9')">Copy</button>
    <script>
      let pages = 0;
      async function more() {
        $('#more').hidden = true;
        await fetch('echo?delay=150');
        effect(`page ${++pages}`);
        $('#more').hidden = pages === 3;
      }
      setTimeout(() => ($('#late').textContent = 'Total: 12 EUR'), 300);
    </script>
  files:
    say.yaml: |
      name: Say
      vars: { word: own, ending: '!' }
      steps:
        - { type: fill, target: { label: Word }, value: '{{word}}{{ending}}' }
        - { type: press, key: Enter }
        - { type: evaluate, script: vars.word.length, as: length }
    fail.yaml: |
      name: Fail
      steps: [{ type: click, target: Missing, timeoutMs: 300 }, { type: click, target: One }]
      after: [{ type: request, url: '$HERE/echo?effect=tidied' }]
  tests:
    - name: sub-flow-variables
      vars: { ending: '?', greeting: 'hi {{ending}}' }
      steps:
        - { type: use, test: say.yaml }
        - { type: use, test: say.yaml, with: { word: '{{greeting}}' } }
        - { type: use, test: say.yaml, with: { word: '{{length}}', ending: '\{{x}}' } }
      expect: { effects: [own?, hi ??, '4{{x}}'] }
    - name: sub-flow-fails
      steps: [{ type: use, test: fail.yaml }, { type: click, target: One }]
      expect:
        failedStep: 1
        effects: [tidied]
        error: 'Click "Missing": Expected to click "Missing"'
        extras: { steps: [{}, { steps: [{ status: failed }, { status: skipped }, { status: passed }] }, { status: skipped }] }
    - name: repeat-times-and-while
      steps:
        - { type: repeat, times: 2, steps: [&one { type: click, target: One }] }
        - { type: repeat, while: More, max: 3, steps: [&more { type: click, target: More }] }
      expect:
        effects: [one, one, page 1, page 2, page 3]
        extras: { steps: [{}, { steps: [{ round: 1 }, { round: 2 }] }, {}] }
    - name: repeat-runs-out-of-rounds
      steps: [{ type: repeat, while: More, max: 2, steps: [*more] }]
      expect: { failedStep: 1, effects: [page 1, page 2], error: 'Expected "More" to be gone after 2 rounds' }
    - name: extract-from-everywhere
      steps:
        - { type: extract, target: '#late', pattern: '(\d+) EUR', as: total }
        - { type: extract, target: { role: link }, attribute: href, pattern: '\d+', as: id }
        - { type: extract, target: { role: link }, as: label }
        - { type: extract, from: url, pattern: '(\w+)/$', as: place }
        - { type: click, target: Copy }
        - { type: extract, from: clipboard, as: invoice }
        - { type: fill, target: { label: Word }, value: '{{total}} {{id}} {{label}} {{place}} {{invoice}}' }
        - { type: extract, target: { label: Word }, as: all }
        - { type: evaluate, script: 'effect(vars.all);' }
      expect: { effects: ['12 731 Order {{literal}} everywhere INV-9'] }
    - name: clipboard-is-the-runs-own
      steps: [{ type: extract, from: clipboard, as: text }]
      expect: { failedStep: 1, error: nothing has been copied }
    - name: extract-finds-no-match
      steps: [{ type: extract, target: One, pattern: '\d+', as: n }]
      expect: { failedStep: 1, error: 'Expected to read /\d+/ from "One", but it is "One"' }
    - name: scripts-read-variables-as-data
      vars: { quote: "'); effect('injected'); ('", mail: '{{random.email}}' }
      steps:
        - { type: evaluate, script: 'Promise.resolve({ n: vars.quote.length })', as: json }
        - { type: assertScript, script: 'JSON.parse(vars.json).n === vars.quote.length' }
        - { type: fill, target: { label: Word }, value: '{{random.email}}' }
        - { type: assertValue, target: { label: Word }, value: '{{mail}}' }
        - { type: fill, target: { label: Word }, value: '{{totp.OTP}}' }
        - { type: assertValue, target: { label: Word }, matches: '^\d{6}$' }
    - name: script-throws
      steps: [{ type: evaluate, script: missing.thing }]
      expect: { failedStep: 1, error: 'The script threw ReferenceError: missing is not defined' }
    - name: script-is-truthy-but-not-true
      steps: [{ type: assertScript, script: "'false'" }]
      expect: { failedStep: 1, error: 'to be true, but it is "false"' }
    - name: variable-of-a-skipped-step
      steps:
        - { type: extract, target: Missing, as: code, allowFail: true, timeoutMs: 100 }
        - { type: fill, target: { label: Word }, value: '{{code}}' }
      expect: { verdict: failed, error: 'The variable {{code}} has not been set' }
    - name: variables-in-a-circle
      vars: { a: '{{b}}', b: '{{a}}' }
      steps: [{ type: fill, target: { label: Word }, value: '{{a}}' }]
      expect: { verdict: broken, error: is defined in terms of itself }
    - name: request-shares-cookies
      before:
        - { type: request, url: '$HERE/echo?cookie=session=1&status=201', json: { items: [{ id: 7 }] }, status: 201, jsonPath: items.0.id, as: id }
      steps:
        - { type: evaluate, script: "effect(`${vars.id} ${document.cookie}`), document.cookie = 'theme=dark'" }
        - { type: request, url: '$HERE/echo?redirect=headers', headers: { X-Key: k }, as: same }
        - { type: request, url: '$HERE/echo?redirect=$OTHER$HERE/headers', headers: { X-Key: k }, as: other }
        - { type: evaluate, script: "effect([vars.same, vars.other].map(JSON.parse).map((h) => `${h['x-key']} ${h.cookie?.includes('dark')}`).join())" }
      expect: { effects: [7 session=1, 'k true,undefined undefined'] }
    - name: request-answers-503
      steps: [{ type: request, method: DELETE, url: '$HERE/echo?status=503', timeoutMs: 10000 }]
      expect: { failedStep: 1, error: ['Expected DELETE http', but it answered 503] }
    - name: setup-fails
      before: [{ type: request, url: $HERE/missing }]
      steps: [*one]
      after: [&tidy { type: request, url: '$HERE/echo?effect=tidied' }]
      expect: { verdict: broken, effects: [tidied], error: 'A "before" step failed' }
    - name: cleanup-fails
      steps: [*one]
      after: [{ type: request, url: $HERE/missing }]
      expect: { verdict: failed, effects: [one], error: An "after" step failed }
    - name: run-reaches-its-limit
      open: false
      testTimeoutMs: 500
      steps: [{ type: wait, ms: 60000, allowFail: true }, *one]
      after: [*tidy]
      expect: { verdict: failed, effects: [tidied], error: The run reached its limit of 500 ms }
    - name: no-step-runs
      open: false
      steps: [{ type: click, target: One, disabled: true }, { type: repeat, times: 0, steps: [*one] }]
      expect: { verdict: broken, error: 'No step ran, so nothing was tested' }

- page: |
    <input aria-label="Name" oninput="if (!window.asked) { asked = true; $('dialog').showModal() }" onkeydown="if (event.key === 'Enter') effect(this.value)">
    <dialog><button onclick="effect('no'); setTimeout(() => $('dialog').close(), 300)">No thanks</button></dialog>
  tests:
    - name: overlay-in-mid-fill
      overlays: [{ when: { role: dialog }, click: No thanks }]
      steps: [{ type: fill, target: { label: Name }, value: Ada }, { type: press, key: Enter }]
      expect: { effects: ['no', Ada], notes: [Dismissed the overlay dialog] }
    - name: overlay-that-cannot-be-dismissed
      overlays: [{ when: { role: dialog }, click: Close }]
      steps: [{ type: fill, target: { label: Name }, value: Ada }]
      expect: { failedStep: 1 }

- page: |
    <script>
      (async () => {
        for (const method of ['GET', 'POST']) effect(await (await fetch('api/orders', { method })).text());
        effect((await fetch(otherOrigin('api/flags'))).headers.get('content-type'));
        await fetch('api/down').catch(() => {});
        show('Done');
      })();
    </script>
  files: { other.txt: mocked }
  tests:
    - name: rules-in-order
      networkRules: &rules
        - { urlPattern: '**/api/orders', method: post, action: stub, body: created }
        - { urlPattern: '**/api/orders', action: delay, delayMs: 50 }
        - { urlPattern: '**/api/orders', action: mock, redirectUrl: $OTHER$HERE/other.txt }
        - { urlPattern: $HERE/api/flags, action: stub, body: '{}' }
        - { urlPattern: /DOWN/i, action: block }
      steps: [&done { type: assertText, target: '#status', value: Done }]
      expect:
        effects: &answers [mocked, created, application/json]
        extras: { networkRules: { mocked: 1, blocked: 1, stubbed: 2, delayed: 1 } }
    - name: blocked-request-has-no-response
      networkRules: *rules
      steps: [*done, { type: assertResponse, url: api/down }]
      expect: { failedStep: 2, effects: *answers, error: 'api/down failed: net::ERR_BLOCKED_BY_CLIENT' }

- page: |
    <input aria-label="Password" onkeydown="if (event.key === 'Enter') effect(this.value)">
    <input aria-label="Leaky" oninput="$('iframe').contentWindow.focus(); if (document.activeElement === this) this.value = ''">
    <!-- Some engines keep the focus from the frame. The field then drops the key, so that it gets the secret in none. -->
    <iframe src="$OTHER$HERE/frame.html"></iframe>
  files:
    frame.html: |
      <input aria-label="Password"><button onclick="effect(`told:${prompt('Password?')}`)">Ask</button>
      <script>onkeydown = () => effect('leak')</script>
  tests:
    - name: secret-at-its-origin
      vars: &alias { password: '{{secret.BOUND}}' }
      steps:
        - &enter { type: fill, target: { label: Password }, value: '{{password}}' }
        - { type: press, key: Enter }
        - &elsewhere { type: goto, url: $OTHER$HERE/frame.html }
        - { type: evaluate, script: 'effect(Object.keys(vars).join())' }
      expect: { effects: [open-sesame-42, baseUrl] }
    - name: secret-in-another-frame
      vars: *alias
      steps: [{ type: fill, target: &framed { label: Password, frame: { css: iframe } }, value: '{{password}}', timeoutMs: 10000 }]
      expect: &refused { verdict: failed, error: ['The secret BOUND is bound to http://127.0.0.1', 'was refused for http://localhost'] }
    - name: secret-typed-where-the-focus-is
      steps: [{ type: click, target: *framed }, { type: type, value: '{{secret.BOUND}}' }]
      expect: *refused
    - name: secret-follows-the-focus-into-a-frame
      steps: [{ type: assertVisible, target: *framed }, { type: type, target: { label: Leaky }, value: '{{secret.BOUND}}' }]
      expect: *refused
    - name: secret-filled-while-the-focus-leaves
      steps: [{ type: assertVisible, target: *framed }, { type: fill, target: { label: Leaky }, value: '{{secret.BOUND}}' }]
      expect: { verdict: failed, error: the page moves the focus away }
    - name: secret-in-an-address
      steps: [{ type: goto, url: '$OTHER$HERE/echo?effect={{secret.BOUND}}' }]
      expect: *refused
    - name: secret-in-a-redirected-request
      steps: [{ type: request, url: '$HERE/echo?status=307&redirect=$OTHER$HERE/effect', json: '{{secret.BOUND}}' }]
      expect: *refused
    - name: secret-in-a-script
      vars: *alias
      steps: [*elsewhere, { type: evaluate, script: effect(vars.password) }]
      expect: *refused
    - name: secret-read-back-from-the-page
      vars: *alias
      steps: [*enter, { type: extract, target: { label: Password }, as: copy }, { type: fill, target: *framed, value: '{{copy}}' }]
      expect: *refused
    - name: secret-in-a-prompt-of-another-frame
      steps:
        - { type: click, target: { text: Ask, frame: { css: iframe } }, dialog: { accept: true, text: '{{secret.BOUND}}' }, allowFail: true }
        - { type: assertScript, script: "fetch('effect').then((reply) => reply.json()).then((list) => list.length > 0)" }
      expect: { effects: ['told:null'] }
