// The app on the simulated device: a sign-in with an optional code, a long list and an item's page.
import type { Device } from './device.ts';
import { fetchOn } from './network.ts';
import type { View } from './screen.ts';

export const shop = 'com.example.shop';
export const password = "p4ss '$(word)";
export const code = '482913';

const rowHeight = 90;
const listTop = 200;

/** One run of the app's process. What outlives that is in `data`, its private files. */
export class Shop {
  dialog?: View;
  private readonly fields = { email: '', password: '', code: '', note: '' };
  private focus?: string;
  private page: string;
  private error = '';
  private reply = '';
  private remember = false;
  private scrolled = 0;
  private item = 0;
  private cart: number[] = [];
  private readonly digits: string[] = [];
  private readonly items = Array.from({ length: 60 }, (_, index) => index + 1);

  constructor(
    private readonly device: Device,
    private readonly data: Map<string, Buffer>,
    /** Version 2 is a redesign. Version 3 has lost its way to sign in. */
    private readonly version: number,
  ) {
    this.page = this.user ? 'list' : 'sign-in';
  }

  private get user() {
    return this.data.get('shared_prefs/user')?.toString();
  }

  open(url: string) {
    const wanted = /^shop:\/\/fetch\?(.*)/.exec(url)?.[1];
    if (wanted) {
      [this.page, this.reply] = ['item', 'Loading'];
      void fetchOn(this.device, wanted).then((reply) => (this.reply = reply));
      return true;
    }
    if (url === 'shop://offer') {
      const later = { class: 'Button', text: 'Later', box: [80, 420, 380, 60] };
      const children = [{ ...later, onTap: () => (this.dialog = undefined) }];
      this.dialog = { class: 'FrameLayout', id: 'offer', box: [14, 380, 512, 200], children };
      return true;
    }
    if (url === 'shop://edit') {
      [this.page, this.focus, this.device.showsKeyboard] = ['item', 'note', true];
      return true;
    }
    const [, item, note = ''] = /^shop:\/\/item\/(\d+)(?:\?note=(.*))?$/s.exec(url) ?? [];
    if (item) [this.page, this.item, this.fields.note] = ['item', Number(item), note];
    return Boolean(item);
  }

  /** Gives false where Back leaves the app. */
  back() {
    return this.page === 'item' && Boolean((this.page = this.user ? 'list' : 'sign-in'));
  }

  views(width: number, height: number): View[] {
    if (this.page === 'list') return this.list(width, height);
    const parts =
      this.page === 'item'
        ? this.itemPage(width > height)
        : this.page === 'code'
          ? this.codePage()
          : this.signIn();
    return parts.map((part, row) => ({ ...part, box: [40, 60 + row * 58, width - 80, 50] }));
  }

  private field(name: string, hint: string, more = {}) {
    return {
      class: 'EditText',
      id: name,
      hint,
      text: this.fields[name],
      focused: this.focus === name,
      onTap: () => ([this.focus, this.device.showsKeyboard] = [name, true]),
      onText: (text: string) => (this.fields[name] = text),
      ...more,
    };
  }

  private enter() {
    this.data.set('shared_prefs/user', Buffer.from(this.fields.email));
    [this.page, this.focus, this.device.showsKeyboard] = ['list', undefined, false];
  }

  private signIn() {
    const submit = () => {
      if (this.fields.password !== password) this.error = 'Wrong password';
      else if (this.fields.email.startsWith('careful')) {
        [this.page, this.focus] = ['code', undefined];
        this.device.receiveSms('Shop', `Your code is ${code}. It lasts until 2031.`);
      } else this.enter();
    };
    const button = [
      { id: 'sign_in', text: 'Sign in' },
      { id: 'login_button', text: 'Log in' },
    ][this.version - 1];
    return [
      label('title', 'Welcome'),
      this.field('email', 'Email'),
      this.field('password', 'Password', { password: true, onEnter: submit }),
      {
        class: 'CheckBox',
        text: 'Remember me',
        checked: this.remember,
        onTap: () => (this.remember = !this.remember),
      },
      label('error', this.error),
      ...(button
        ? [{ class: 'Button', ...button, disabled: !this.fields.email, onTap: submit }]
        : []),
      {
        class: 'Button',
        id: 'register',
        text: 'Create account',
        onTap: () => (this.error = 'Closed'),
      },
    ];
  }

  /** Each box takes one digit. The first three pass the focus on, and the last signs in. */
  private boxesPage() {
    return Array.from(code, (_digit, at) =>
      this.field(`box${at}`, `Digit ${at + 1}`, {
        id: 'box',
        text: this.digits[at] ?? '',
        onText: (text: string) => {
          this.digits[at] = text.slice(0, 1);
          if (at < 3) this.focus = `box${at + 1}`;
          if (this.digits.join('') === code) this.enter();
        },
      }),
    );
  }

  private codePage() {
    if (this.fields.email.includes('boxes')) return this.boxesPage();
    const verify = () => (this.fields.code === code ? this.enter() : (this.error = 'Wrong code'));
    return [
      label('error', this.error),
      this.field('code', 'Code'),
      { class: 'Button', text: 'Verify', onTap: verify },
      { ...label('grouped', this.fields.code.replace(/^\d{3}/, '$& ')), echoes: true },
      ...this.fields.code.split('').map((digit) => ({ ...label('digit', digit), echoes: true })),
    ];
  }

  private itemPage(isLandscape: boolean) {
    const { device } = this;
    return [
      label('title', `Item ${this.item}`),
      label('layout', this.reply || (isLandscape ? 'Wide' : 'Tall')),
      label('camera', device.granted.has('android.permission.CAMERA') ? 'Camera on' : 'Camera off'),
      this.field('note', 'Note', {
        onText: (text: string) => (this.fields.note = text.slice(0, 40)),
      }),
      { class: 'Button', text: 'Crash', onTap: () => device.crash(shop) },
      {
        class: 'Button',
        text: 'Hang',
        onTap: () => device.hang(shop),
        onLongPress: () => device.stop(shop),
      },
      { class: 'android.view.View', onTap: () => (this.item += 1) },
      { class: 'android.view.View', onTap: () => (this.item -= 1) },
    ];
  }

  private list(width: number, height: number): View[] {
    const rows = this.items.flatMap((item, index): View | [] => {
      const wanted = listTop + index * rowHeight - this.scrolled;
      const [top, bottom] = [Math.max(wanted, listTop), Math.min(wanted + rowHeight, height)];
      if (bottom - top < 10) return [];
      const box = (x: number, wide: number) => [x, top, wide, bottom - top];
      return {
        class: 'LinearLayout',
        id: 'row',
        box: box(0, width),
        onTap: () => ([this.page, this.item] = ['item', item]),
        onLongPress: () => (this.error = `Pinned Item ${item}`),
        onSwipe: (x, y) => Math.abs(x) > Math.abs(y) && this.items.splice(index, 1),
        children: [
          { ...label('name', `Item ${item}`), box: box(20, 300) },
          {
            class: 'ImageButton',
            id: 'add',
            description: 'Add',
            box: box(width - 110, 90),
            onTap: () => this.cart.push(item),
          },
        ],
      };
    });
    const end = this.items.length * rowHeight - (height - listTop);
    return [
      { ...label('greeting', `Hello, ${this.user}`), box: [20, 50, width - 40, 45] },
      {
        ...label('cart', `Cart: ${this.cart.join(', ') || 'empty'}`),
        box: [20, 100, width - 40, 45],
      },
      { ...label('status', this.error), box: [20, 150, width - 40, 45] },
      {
        class: 'androidx.recyclerview.widget.RecyclerView',
        id: 'items',
        box: [0, listTop, width, height - listTop],
        scrollable: true,
        onSwipe: (_x, y) => void (this.scrolled = Math.min(end, Math.max(0, this.scrolled - y))),
        children: rows,
      },
    ];
  }
}

function label(id: string, text: string) {
  return { class: 'TextView', id, text };
}
