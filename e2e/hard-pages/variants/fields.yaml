- page: |
    <label>Cut <input maxlength="4"></label>
    <label>Reverts <input value="old" oninput="setTimeout(() => (this.value = 'old'), 200)"></label>
    <label>Price <input oninput="this.value = this.value.replace(/\D/g, '')"></label>
    <label>Locked <input readonly></label>
    <label>Day <input type="date"></label>
    <label>Level <input type="range" max="10"></label>
    <label>Thief <input oninput="$('#loot').focus()"></label><input id="loot" oninput="effect('loot')">
    <p>Plain</p>
  tests:
    - name: field-cuts-text
      steps: [{ type: fill, target: { label: Cut }, value: abcdef }]
      expect:
        failedStep: 1
        error: Expected field "Cut" to keep "abcdef", but it holds "abcd"
        extras: { steps: [{}, { expected: abcdef, actual: abcd }] }
    - name: field-reverts-a-moment-later
      steps: [{ type: fill, target: { label: Reverts }, value: new }]
      expect: { failedStep: 1, error: but it holds "old" }
    - name: field-drops-the-decimal-point
      steps: [{ type: fill, target: { label: Price }, value: '12.50' }]
      expect: { failedStep: 1, error: but it holds "1250" }
    - name: read-only-field
      steps: [{ type: fill, target: { label: Locked }, value: x }]
      expect: { failedStep: 1, error: but it is read-only }
    - name: date-not-in-iso-form
      steps: [{ type: fill, target: { label: Day }, value: 9/4/2031 }]
      expect: { failedStep: 1, error: takes its value in ISO form }
    - name: slider-out-of-range
      steps: [{ type: fill, target: { label: Level }, value: '50' }]
      expect: { failedStep: 1, error: but it holds "10" }
    - name: focus-stolen-at-every-key
      steps: [{ type: fill, target: { label: Thief }, value: abc, timeoutMs: 10000 }]
      expect: { failedStep: 1, error: the page moves the focus to <input id="loot"> }
    - name: fill-what-is-no-field
      steps: [{ type: fill, target: Plain, value: x }]
      expect: { failedStep: 1, error: <p>Plain</p> is not a field that takes text }
    - name: type-in-read-only
      steps: [{ type: type, target: { label: Locked }, value: x }]
      expect: { failedStep: 1, error: but it is read-only }
    - name: press-in-what-takes-no-focus
      steps: [{ type: press, target: Plain, key: Enter }]
      expect: { failedStep: 1, error: doesn't take the focus }
    - name: press-an-unknown-key
      steps: [{ type: press, key: Entr }]
      expect: { verdict: broken, failedStep: 1, error: 'Unknown key: "Entr"' }

- page: |
    <label>Card <input id="card" oninput="this.value = this.value.replace(/\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')"></label>
    <label>Guarded <input id="guarded" readonly onfocus="this.readOnly = false"></label>
    <label>City <input id="city" onkeyup="this.dataset.seen = this.value"></label>
    <label>Chat <textarea id="chat" onkeydown="if (event.key === 'Enter') effect('sent')">draft</textarea></label>
    <label>Email <input id="email" type="email" value="ada@"></label>
    <label>Clear <input id="clear" value="full" oninput="effect(`clear:${this.value}`)"></label>
    <label>Once <input id="once"></label><input id="other" oninput="effect('other')">
    <p id="slot"><input aria-label="Redrawn"></p>
    <div contenteditable aria-label="Rich"><p>Old <b>words</b></p><p>More</p></div>
    <script>
      $('#once').addEventListener('input', () => $('#other').focus(), { once: true });
      $('#slot').oninput = ({ target }) => {
        const next = target.cloneNode();
        target.replaceWith(next);
        next.focus();
        next.setSelectionRange(99, 99);
      };
    </script>
  tests:
    - name: fields-of-every-kind
      steps:
        - { type: fill, target: { label: Card }, value: '4242424242424242' }
        - { type: assertValue, target: { label: Card }, value: 4242 4242 4242 4242 }
        - { type: fill, target: { label: Guarded }, value: in }
        - { type: fill, target: { label: City }, value: Malmö 🎭 }
        - { type: assertAttribute, target: '#city', attribute: data-seen, value: Malmö 🎭 }
        - { type: fill, target: '#chat', value: "one\ntwo" }
        - { type: assertValue, target: '#chat', value: "one\ntwo" }
        - { type: type, target: { label: Email }, value: example }
        - { type: type, value: .com }
        - { type: assertValue, target: { label: Email }, value: ada@example.com }
        - { type: fill, target: { label: Clear }, value: '' }
        - { type: fill, target: { label: Once }, value: whole }
        - { type: assertValue, target: { label: Once }, value: whole }
        - { type: fill, target: { label: Redrawn }, value: again }
        - { type: assertValue, target: { label: Redrawn }, value: again }
        - { type: fill, target: { label: Rich }, value: "New\nlines" }
        - { type: assertText, target: { label: Rich }, value: New lines, exact: true }
        - { type: evaluate, script: "'long '.repeat(5000)", as: essay }
        - { type: fill, target: '#chat', value: '{{essay}}' }
        - { type: press, target: '#chat', key: Enter }
      expect: { effects: ['clear:', sent] }

- page: |
    <label>Name <input oninput="effect('typed')"></label>
    <div id="veil" style="position: fixed; inset: 0"></div>
  tests:
    - name: field-behind-a-veil
      steps: [{ type: fill, target: { label: Name }, value: x }]
      expect: { failedStep: 1, error: it is covered by <div id="veil"> }

- page: |
    <button onclick="setTimeout(() => $('input').focus(), 200)">Enter code</button>
    <input maxlength="1"><input maxlength="1"><input maxlength="1">
    <script>
      oninput = ({ target }) => target.nextElementSibling.focus();
      onkeydown = (event) => void (event.ctrlKey && event.key === 'k' && effect([...document.querySelectorAll('input')].map((box) => box.value).join()));
    </script>
  tests:
    - name: code-boxes-focused-late
      steps:
        - { type: click, target: Enter code }
        - { type: type, value: '123' }
        - { type: press, key: Control+k }
      expect: { effects: ['1,2,3'] }

- page: |
    <input aria-label="Note" onchange="effect('note')">
    <select aria-label="Size" onchange="effect(this.value)"><option>S<option disabled>M<option value="l">L</select>
    <select aria-label="Plan" onchange="setTimeout(() => (this.value = 'Free'), 100)"><option>Free<option>Pro</select>
    <select aria-label="Go" onchange="effect('went'); location = 'next.html?delay=200'"><option><option>Next</select>
  files: { next.html: <h1>Next page</h1> }
  tests:
    - name: select-leaves-a-field-and-navigates
      steps:
        - { type: fill, target: { label: Note }, value: x }
        - { type: select, target: { label: Size }, value: L }
        - { type: select, target: { label: Go }, value: Next }
        - { type: assertVisible, target: Next page }
      expect: { effects: [note, l, went] }
    - name: select-a-missing-option
      steps: [{ type: select, target: { label: Size }, value: XL }]
      expect: { failedStep: 1, error: 'it has no option "XL", only "S", "M", "L"' }
    - name: select-a-disabled-option
      steps: [{ type: select, target: { label: Size }, value: M }]
      expect: { failedStep: 1, error: its option "M" is disabled }
    - name: select-reverts
      steps: [{ type: select, target: { label: Plan }, value: Pro }]
      expect: { failedStep: 1, error: but it has "Free" }

- page: |
    <label>Deaf <input onkeydown="event.preventDefault()"></label>
    <label>Short <input maxlength="3"></label>
    <label>Undone <input value="old" oninput="this.value = 'old'"></label>
    <label>Tags <input oninput="if (this.value.endsWith(',')) { effect(this.value); this.value = '' }"></label>
    <textarea aria-label="Terminal" style="width: 4px; padding: 0; opacity: 0" onkeydown="event.preventDefault(); effect(event.key)"></textarea>
    <label>Size <select><option>S<option>M</select></label>
    <label>Robbed <input oninput="if (this.value.length === 2) $('[type=number]').focus()"></label>
    <label>Amount <input type="number"></label>
    <p id="code"><input maxlength="1"><input maxlength="1"><input maxlength="1"></p>
    <script>$('#code').oninput = ({ target }) => setTimeout(() => target.nextSibling?.focus(), 30);</script>
  tests:
    - name: typed-text-goes-astray
      steps: [{ type: type, target: { label: Robbed }, value: Alice }]
      expect: { failedStep: 1, error: but it holds "Al" }
    - name: typed-sign-of-a-number
      steps:
        - { type: type, target: { label: Amount }, value: '-' }
        - { type: type, value: '5' }
        - { type: assertValue, target: { label: Amount }, value: '-5' }
    - name: code-boxes-hand-on-late
      steps:
        - { type: type, target: { css: '#code input', nth: 0 }, value: '123' }
        - { type: evaluate, script: "effect([...$('#code').children].map((box) => box.value).join())" }
      expect: { effects: ['1,2,3'] }
    - name: typed-text-never-arrives
      steps: [{ type: type, target: { label: Deaf }, value: hello }]
      expect: { failedStep: 1, error: 'Expected field "Deaf" to take "hello", but it is empty' }
    - name: typed-text-is-cut
      steps: [{ type: click, target: { label: Short } }, { type: type, value: hello }]
      expect: { failedStep: 2, error: 'the focused field to take "hello", but it holds "hel"' }
    - name: typed-text-is-undone
      steps: [{ type: type, target: { label: Undone }, value: er }]
      expect: { failedStep: 1, error: but it holds "old" }
    - name: typed-text-becomes-a-tag
      steps: [{ type: type, target: { label: Tags }, value: 'red,' }]
      expect: { effects: ['red,'] }
    - name: typed-into-a-terminal
      steps: [{ type: type, target: { label: Terminal }, value: ls }]
      expect: { effects: [l, s] }
    - name: typed-with-no-field
      steps: [{ type: type, value: gi }]
      expect: { notes: ['No field had the focus, so the keys went to the page'] }
    - name: label-holds-its-options
      steps: [{ type: select, target: { label: Size }, value: M }]
      expect: { failedStep: 1, error: 'With exact: false, it would match <select' }

- page: |
    <input aria-label="From" value="mine">
    <input aria-label="To" onpaste="effect(event.clipboardData.getData('text/plain'))">
    <button onclick="copyUnseen()">Copy as another run</button>
    <script>
      // Changes the browser's clipboard without this run learning of it.
      async function copyUnseen() {
        await Clipboard.prototype.writeText.call(navigator.clipboard, 'theirs');
        show('Copied');
      }
    </script>
  tests:
    - name: paste-gives-nothing-of-another-run
      steps:
        - &theirs { type: click, target: Copy as another run }
        - &copied { type: assertVisible, target: Copied }
        - &paste { type: press, target: { label: To }, key: Control+v }
        - { type: press, key: Shift+Insert }
        - { type: assertValue, target: { label: To }, value: '' }
    - name: paste-gives-what-this-run-copied
      steps:
        - { type: press, target: { label: From }, key: Control+a }
        - { type: press, key: Control+c }
        - *theirs
        - *copied
        - *paste
        - { type: assertValue, target: { label: To }, value: mine }
      expect: { effects: [mine] }
