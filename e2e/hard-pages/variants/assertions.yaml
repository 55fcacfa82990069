- page: |
    <title>Basket (2)</title>
    <meta name="build" content="77">
    <h1 style="text-transform: uppercase">Your   basket</h1>
    <ul><li>Tea<li hidden>Gone<li>Milk</ul>
    <ol aria-label="Saved"></ol>
    <div id="folded">Shown<div style="height: 0; overflow: hidden">Folded</div><details><summary>More</summary>Closed</details></div>
    <x-card>slotted</x-card>
    <input aria-label="Code" value="A-17"><button disabled>Pay</button><a href="/help">Help</a>
    <label><input type="checkbox" checked> Gift</label>
    <img alt="Teapot" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" width="9" height="9">
    <search>Find</search>
    <table><tr><th>Item<th>Price<tr><th>Pot<td>9</table>
    <style>#star::before { content: "★" / "Favourite" }</style><button id="star"></button>
    <input type="file">
    <script>$('x-card').attachShadow({ mode: 'open' }).innerHTML = '<b>Inner</b> <slot></slot>'</script>
  tests:
    - name: assertions-that-hold
      steps:
        - { type: assertTitle, value: Basket }
        - { type: assertTitle, matches: '\(\d\)$' }
        - { type: assertTitle, value: Basket, exact: true, not: true }
        - { type: assertURL, value: $HERE/, exact: true }
        - { type: assertURL, value: login, not: true }
        - { type: assertText, target: { role: heading }, value: Your basket, exact: true }
        - { type: assertText, target: { role: heading }, value: YOUR BASKET }
        - { type: assertText, target: '#folded', value: Shown More, exact: true }
        - { type: assertText, target: { css: x-card }, value: Inner slotted, exact: true }
        - { type: assertText, target: '#status', value: Error, not: true }
        - { type: assertTexts, target: { css: ul li }, values: [Tea, Milk] }
        - { type: assertCount, target: { css: ul li }, min: 3, max: 3 }
        - { type: assertCount, target: { role: listitem, scope: { role: list, name: Saved } }, count: 0 }
        - { type: assertValue, target: { label: Code }, matches: '^A-\d+$' }
        - { type: assertAttribute, target: Help, attribute: href, value: /help }
        - { type: assertAttribute, target: Help, attribute: target, value: _blank, not: true }
        - { type: assertAttribute, target: 'meta[name=build]', attribute: content, value: '77' }
        - { type: assertHidden, target: Gone }
        - { type: assertHidden, target: button }
        - { type: assertVisible, target: { alt: teap, exact: false } }
    - name: roles-as-in-playwright
      steps:
        - { type: assertTexts, target: { role: columnheader }, values: [Item, Price] }
        - { type: assertTexts, target: { role: rowheader }, values: [Pot] }
        - { type: assertVisible, target: { role: search } }
        - { type: assertVisible, target: { role: button, name: Favourite } }
        - { type: assertVisible, target: { role: button, name: Choose File } }
    - name: visible-but-twice
      steps: [{ type: assertVisible, target: { css: ul li } }]
      expect: { failedStep: 1, error: '2 visible elements match: <li>Tea</li>, <li>Milk</li>' }
    - name: text-differs
      steps: [{ type: assertText, target: '#folded', value: Folded }]
      expect:
        failedStep: 1
        error: Expected the text of "#folded" to contain "Folded", but it is "Shown More"
        extras: { steps: [{}, { expected: Folded, actual: Shown More }] }
    - name: text-contains-nothing
      steps: [{ type: assertText, target: '#folded', value: '' }]
      expect: { failedStep: 1, error: to be "" }
    - name: negated-text-of-a-missing-element
      steps: [{ type: assertText, target: '#total', value: Error, not: true }]
      expect: { failedStep: 1, error: 'not to contain "Error", but nothing on the page matches it' }
    - name: negated-value-of-what-is-no-field
      steps: [{ type: assertValue, target: Help, value: x, not: true }]
      expect: { failedStep: 1, error: is not a field }
    - name: value-differs
      steps: [{ type: assertValue, target: { label: Code }, value: A-1 }]
      expect: { failedStep: 1, error: 'to be "A-1", but it is "A-17"' }
    - name: attribute-missing
      steps: [{ type: assertAttribute, target: Help, attribute: rel, value: '' }]
      expect: { failedStep: 1, error: it has no such attribute }
    - name: count-differs
      steps: [{ type: assertCount, target: { css: ul li }, max: 2 }]
      expect: { failedStep: 1, error: 'to be at most 2, but it is 3, of which 1 hidden' }
    - name: texts-out-of-order
      steps: [{ type: assertTexts, target: { css: ul li }, values: [Milk, Tea] }]
      expect: { failedStep: 1, error: 'but number 1 is "Tea"' }
    - name: title-differs
      steps: [{ type: assertTitle, value: Basket, exact: true }]
      expect: { failedStep: 1, error: 'title to be "Basket", but it is "Basket (2)"' }
    - name: address-differs
      steps: [{ type: assertURL, matches: '/done$' }]
      expect: { failedStep: 1, error: Expected the page's address to match }
    - name: enabled-but-is-not
      steps: [{ type: assertEnabled, target: Pay }]
      expect: { failedStep: 1, error: 'to be enabled, but it is disabled' }
    - name: disabled-but-is-not
      steps: [{ type: assertDisabled, target: Help }]
      expect: { failedStep: 1, error: 'to be disabled, but it is enabled' }
    - name: unchecked-but-is-not
      steps: [{ type: assertUnchecked, target: { label: Gift } }]
      expect: { failedStep: 1, error: 'to be unchecked, but it is checked' }
    - name: hidden-by-a-broken-selector
      steps: [{ type: assertHidden, target: { css: 'li[' } }]
      expect: { verdict: broken, failedStep: 1, error: 'The target li[ is not valid' }
    - name: hidden-by-a-misspelt-role
      steps: [{ type: assertHidden, target: { role: buton } }]
      expect: { verdict: broken, failedStep: 1, error: '"buton" is not an ARIA role' }
    - name: count-in-two-scopes
      steps: [{ type: assertCount, target: { css: b, scope: { css: li } }, count: 0 }]
      expect: { failedStep: 1, error: 'its scope, li, matches 2 elements' }
    - name: hidden-with-no-page
      open: false
      steps: [{ type: assertHidden, target: Error }]
      expect: { failedStep: 0, error: no page is open in this tab }
    - name: pattern-that-never-ends
      steps:
        - { type: fill, target: { label: Code }, value: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! }
        - { type: assertValue, target: { label: Code }, matches: '^(a+)+\1$' }
      expect: { verdict: broken, failedStep: 2, error: takes more than 2 s to match }

- page: |
    <form action="error.html"><input type="hidden" name="delay" value="400"><input aria-label="Query"><button>Send</button></form>
    <a href="parts.html">Parts</a>
    <a href="echo?status=204">Ping</a> <a href="mailto:a@example.com">Mail</a> <a href="echo?hang">Stuck</a>
    <button onclick="effect('still here')">Stay</button>
  files:
    error.html: <p role="alert">Declined</p>
    parts.html: <script src="/page.js?delay=400" type="text/plain"></script><script src="empty.js?delay=400"></script><p role="alert">Declined</p>
    empty.js: ''
  tests:
    - name: hidden-while-a-form-is-sent
      steps: [{ type: click, target: Send }, { type: assertHidden, target: { role: alert } }]
      expect: { failedStep: 2 }
    - name: negated-address-after-enter
      steps:
        - { type: press, target: { label: Query }, key: Enter }
        - { type: assertURL, value: error, not: true }
      expect: { failedStep: 2 }
    - name: none-while-the-page-is-parsed
      steps: [{ type: click, target: Parts }, { type: assertCount, target: { role: alert }, count: 0 }]
      expect: { failedStep: 2 }
    - name: navigations-that-come-to-nothing
      steps: [{ type: click, target: Ping }, { type: click, target: Stay }, { type: click, target: Mail }, { type: assertVisible, target: Stay }]
      expect: { effects: [still here] }
    - name: navigation-never-ends
      steps: [{ type: click, target: Stuck }, { type: assertVisible, target: Stay }]
      expect: { failedStep: 2, error: the page is still on its way to }

- page: |
    <button onclick="fetch('echo/save', { method: 'POST', body: '{&quot;id&quot;:12345678901234567890,&quot;ok&quot;:true}' }).then(() => show('Saved'))">Save</button>
    <button onclick="fetch('echo/save?status=409&delay=300', { method: 'POST' })">Fail</button>
    <button onclick="setTimeout(() => fetch('echo/save?status=409', { method: 'POST' }), 200)">Later</button>
    <button onclick="fetch('echo/save?hang', { method: 'POST' })">Hang</button>
    <button onclick="fetch('echo/session', { method: 'POST', body: 'welcome' }).then(() => (location = 'index.html?in'))">Sign in</button>
    <button>Idle</button>
    <a href="index.html?again">Leave</a> <a href="echo?download=a.txt">Get</a>
    <script>const socket = new WebSocket(`ws://${location.host}/feed?silent`); socket.onopen = () => socket.send('hello')</script>
  tests:
    - name: response-after-leaving-the-page
      steps:
        - { type: click, target: Save, name: save }
        - { type: assertText, target: '#status', value: Saved }
        - { type: click, target: Leave }
        - { type: assertURL, value: '?again' }
        - { type: assertResponse, url: /save, method: post, since: save, requestContains: ok, jsonPath: id, value: '12345678901234567890' }
        - { type: assertResponse, url: /save, jsonPath: ok, value: 'false', not: true }
    - name: response-just-before-a-navigation
      steps: [{ type: click, target: Sign in }, { type: assertURL, value: '?in' }, { type: assertResponse, url: '{{baseUrl}}$HERE/echo/session', bodyContains: welcome }]
    - name: stubbed-response-body
      networkRules: [{ urlPattern: '**/save', action: stub, body: '{"id":5}' }]
      steps: [{ type: click, target: Save }, { type: assertResponse, url: /save, jsonPath: id, value: '5' }]
    - name: stale-response-while-one-is-under-way
      steps:
        - &save { type: click, target: Save }
        - &saved { type: assertResponse, url: /save, status: 200 }
        - { type: click, target: Fail }
        - *saved
      expect: { failedStep: 4 }
    - name: stale-response-before-a-debounce
      steps: [*save, *saved, { type: click, target: Later }, *saved]
      expect: { failedStep: 4 }
    - name: response-never-comes
      steps: [*save, *saved, { type: click, target: Hang }, *saved]
      expect: { failedStep: 4, error: has no answer yet }
    - name: no-response-since
      steps: [*save, *saved, { type: click, target: Idle, name: idle }, { type: assertResponse, url: /save, since: idle }]
      expect: { failedStep: 4, error: no such request was made }
    - name: negated-path-that-is-missing
      steps: [*save, *saved, { type: assertResponse, url: /save, jsonPath: error.code, value: '1', not: true }]
      expect: { failedStep: 3, error: its body has no error.code }
    - name: request-body-differs
      steps: [*save, *saved, { type: assertResponse, url: /save, requestContains: name }]
      expect: { failedStep: 3, error: /echo/save sent }
    - name: socket-sent-but-not-received
      steps:
        - { type: assertWebSocket, direction: sent, matches: '^hel' }
        - { type: assertWebSocket, url: /feed, value: error, not: true }
        - { type: assertWebSocket, direction: received, value: hello }
      expect: { failedStep: 3, error: 'Expected a received WebSocket message to contain "hello", but there was none' }
    - name: negated-message-on-no-socket
      steps: [{ type: assertWebSocket, url: /chat, value: error, not: true }]
      expect: { failedStep: 1, error: no such socket was opened }
    - name: download-under-another-name
      steps: [{ type: click, target: Get }, { type: assertDownload }, *save, { type: assertDownload, filename: b.txt }]
      expect: { failedStep: 4, error: the downloads are "a.txt" }

- page: |
    <script>
      const form = new FormData();
      form.set('name', 'Zoë');
      form.set('photo', new Blob(['pixels']), 'me.png');
      fetch('echo/form', { method: 'POST', body: form });
      navigator.sendBeacon('echo/beacon', new Blob(['{"seen":1}']));
    </script>
  tests:
    - name: request-holds-a-file-or-a-blob
      steps:
        - { type: assertResponse, url: echo/form, requestContains: Zoë }
        - { type: assertResponse, url: echo/beacon, requestContains: '"seen":1' }
