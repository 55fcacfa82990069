- page: |
    <title>Unpaid invoices</title>
    <p id="sum">Balance: <span>-</span>$1,250.50</p>
    <table>
      <tr><td>Anna</td><td><button onclick="effect('Anna')">Edit</button></td></tr>
      <tr><td>Ann</td><td><button onclick="effect('Ann')">Edit</button></td></tr>
    </table>
    <script>history.replaceState(null, '', '?next=/orders#/settings/profile')</script>
  tests:
    - name: whole-words-and-segments
      steps:
        - { type: assertText, target: '#sum', value: '-$1,250.50' }
        - { type: assertText, target: '#sum', matches: '250' }
        - { type: assertTitle, value: invoices }
        - { type: assertURL, value: /settings }
        - { type: assertURL, value: next=/orders }
        - { type: assertURL, value: /orders, not: true }
        - { type: click, target: { text: Edit, scope: { role: row, hasText: ann } } }
      expect: { effects: [Ann] }
    - name: number-without-its-sign
      steps: [{ type: assertText, target: '#sum', value: '$1,250.50' }]
      expect: { failedStep: 1, error: use "matches" }
    - name: title-has-a-longer-word
      steps: [{ type: assertTitle, value: paid }]
      expect: { failedStep: 1 }
    - name: address-has-a-longer-segment
      steps: [{ type: assertURL, value: /setting }]
      expect: { failedStep: 1 }
    - name: row-has-a-longer-word
      steps: [{ type: assertVisible, target: { role: row, hasText: nna } }]
      expect: { failedStep: 1, error: hasText finds whole words }
    - name: absent-row-has-a-longer-word
      steps: [{ type: assertHidden, target: { role: row, hasText: nna } }]
      expect: { failedStep: 1 }

- page: |
    <div id="page">Welcome <div style="opacity: 0"><p>Saved</p><button onclick="effect('ghost')">Ghost</button></div></div>
    <p>Twin</p><p style="opacity: 0">Twin</p>
    <label><input type="checkbox" style="opacity: 0" onchange="effect('agreed')"> Agree</label>
  tests:
    - name: transparent-parent
      steps: [{ type: assertVisible, target: Saved }]
      expect: { failedStep: 1, error: fully transparent }
    - name: transparent-part-of-a-text
      steps: [{ type: assertText, target: '#page', value: Saved }]
      expect: { failedStep: 1 }
    - name: button-never-shows
      steps: [{ type: click, target: Ghost }]
      expect: { failedStep: 1 }
    - name: transparent-twin-and-styled-checkbox
      steps:
        - { type: assertVisible, target: Twin }
        - { type: assertHidden, target: Saved }
        - { type: check, target: { label: Agree } }
        - { type: assertChecked, target: { label: Agree } }
        - { type: assertVisible, target: { label: Agree } }
      expect: { effects: [agreed] }

- page: |
    <div style="height: 0; overflow: hidden; border: 1px solid"><p>Folded</p><p style="position: fixed; top: 300px">Escapes</p></div>
    <div style="width: 200px; overflow: hidden; display: flex"><p style="flex: 0 0 200px">Slide one</p><p style="flex: 0 0 200px">Slide two</p></div>
    <p style="clip-path: inset(0 100% 0 0)">Wiped</p>
    <nav style="position: fixed; top: 0; left: 0; width: 200px; transform: translateX(-100%)">Drawer</nav>
    <div style="height: 40px; overflow: auto"><p style="margin-top: 300px">Far down</p></div>
    <div style="position: relative; overflow: hidden">Price <span style="position: absolute; width: 1px; height: 1px; margin: -1px; overflow: hidden; clip: rect(0, 0, 0, 0)">For readers</span></div>
    <p id="late" style="margin-top: 2000px; opacity: 0; transition: opacity 0.2s">Fades in</p>
    <script>new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && ($('#late').style.opacity = 1)).observe($('#late'))</script>
  tests:
    - name: clipped-away
      steps:
        - { type: assertHidden, target: Folded }
        - { type: assertHidden, target: Slide two }
        - { type: assertHidden, target: Drawer }
        - { type: assertHidden, target: Wiped }
        - { type: assertText, target: { css: body }, value: Slide two, not: true }
    - name: seen-after-scrolling
      steps:
        - { type: assertVisible, target: Escapes }
        - { type: assertVisible, target: Far down }
        - { type: assertVisible, target: For readers }
        - { type: assertVisible, target: Fades in }

- page: |
    <style>li button { opacity: 0; transition: opacity 0.1s } li:hover button { opacity: 1 } #error { opacity: 0; transition: opacity 0.3s 0.4s } #error.on { opacity: 1 }</style>
    <ul><li>Ann <button onclick="effect('Ann')">Remove</button></li><li>Ben <button onclick="effect('Ben')">Remove</button></li></ul>
    <button onclick="$('#error').className = 'on'">Save</button><p id="error">Refused</p>
  tests:
    - name: position-among-buttons-that-show-on-hover
      steps: [{ type: click, target: { text: Remove, nth: 0 } }, { type: click, target: { text: Remove, nth: 1 } }]
      expect: { effects: [Ann, Ben] }
    - name: hovered-button-is-no-only-match
      steps: [{ type: click, target: { text: Remove, nth: 0 } }, { type: click, target: Remove }]
      expect: { failedStep: 2, effects: [Ann] }
    - name: error-is-about-to-fade-in
      steps: [{ type: click, target: Save }, { type: assertHidden, target: Refused }]
      expect: { failedStep: 2 }

- page: |
    <main><button onclick="$('main').inert = true; $('#one').hidden = false">Delete</button></main>
    <div id="one" hidden><button onclick="effect('inert'); $('main').inert = false; $('#one').hidden = true; $('#two').hidden = false">Delete</button></div>
    <div id="two" role="dialog" aria-modal="true" hidden style="position: fixed; inset: 0; background: white"><button onclick="effect('modal')">Delete</button></div>
    <span data-testid="wrapper"><button disabled>Pay</button></span>
  tests:
    - name: twins-behind-modals
      steps: [&delete { type: click, target: Delete }, *delete, *delete]
      expect: { effects: [inert, modal] }
    - name: wrapper-of-a-disabled-button
      steps: [{ type: assertEnabled, target: { testId: wrapper } }]
      expect: { failedStep: 1 }

- page: |
    <button onclick="fetch('echo/save', { method: 'POST' }); socket.send('saved')" disabled>Save</button><button>Nothing</button>
    <button onclick="effect(`${confirm('Sure?')} ${prompt('Why?')} ${confirm('Really?')}`)">Close account</button>
    <script>const socket = new WebSocket(`ws://${location.host}/feed`); socket.onopen = () => ($('button').disabled = false)</script>
  tests:
    - name: response-is-used-up
      steps: [&save { type: click, target: Save }, &response { type: assertResponse, url: /save }, *response, &nothing { type: click, target: Nothing }, *response]
      expect: { failedStep: 5, error: was checked already }
    - name: message-is-used-up
      steps: [*save, &message { type: assertWebSocket, value: saved, direction: received }, *save, *message, *nothing, *message]
      expect: { failedStep: 6 }
    - name: dialogs-in-order
      steps: [{ type: click, target: Close account, dialog: [{ accept: true }, { accept: true, text: Moving }, { accept: false }] }]
      expect: { effects: [true Moving false] }
    - name: dialog-never-opens
      steps: [{ type: click, target: Nothing, dialog: { accept: true } }]
      expect: { failedStep: 1, error: 'optional: true' }
    - name: dialog-is-optional
      steps: [{ type: click, target: Nothing, dialog: { optional: true } }]

- page: |
    <div style="padding: 40px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); effect(event.dataTransfer.files[0].name); show('Got it')">Drop here</div>
    <button>Broken</button><script>ondragover = ondrop = (event) => event.preventDefault()</script>
  tests:
    - name: zone-takes-dropped-files
      steps: [{ type: upload, target: Drop here, files: &files [{ name: a.txt, text: hi }] }]
      expect: { effects: [a.txt] }
    - name: page-only-ignores-dropped-files
      steps: [{ type: upload, target: Broken, files: *files }]
      expect: { failedStep: 1 }

- page: |
    <a href="$OTHER$HERE/store.html">Sign in</a><iframe src="$OTHER$HERE/read.html"></iframe>
  files:
    store.html: <button onclick="localStorage.user = 'ada'; show('Stored')">Store</button>
    read.html: <script>try { show(localStorage.user ?? 'nobody') } catch { show('nobody') }</script>
  tests:
    - name: storage-is-partitioned
      steps:
        - { type: click, target: Sign in }
        - { type: click, target: Store }
        - { type: goto, url: $HERE/ }
        - { type: assertText, target: { css: '#status', frame: { css: iframe } }, value: nobody }

- page: <p>Here</p>
  tests:
    - name: forward-past-two-origins
      steps: [{ type: goto, url: $OTHER$HERE/ }, { type: goto, url: '$HERE/?last' }, { type: forward }]
      expect: { failedStep: 3 }

- page: <button onclick="window.open('echo/orders/12')">Open</button>
  tests:
    - name: tab-has-a-longer-number
      steps: [{ type: click, target: Open }, { type: switchTab, url: /orders/1 }]
      expect: { failedStep: 2 }
