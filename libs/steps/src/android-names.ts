// What the names in a test mean on Android, for the driver and for exported code.

const codesFrom = (first: number, keys: string): Record<string, number> =>
  Object.fromEntries(Array.from(keys, (key, index) => [key, first + index]));

/** Android's key codes, by the names that keys have on the web. A letter is in lower case. */
export const androidKeyCodes: Record<string, number> = {
  Home: 122,
  End: 123,
  Back: 4,
  ArrowUp: 19,
  ArrowDown: 20,
  ArrowLeft: 21,
  ArrowRight: 22,
  VolumeUp: 24,
  VolumeDown: 25,
  Tab: 61,
  Space: 62,
  Enter: 66,
  Backspace: 67,
  Menu: 82,
  Search: 84,
  PageUp: 92,
  PageDown: 93,
  Escape: 111,
  Delete: 112,
  AppSwitch: 187,
  ...codesFrom(29, 'abcdefghijklmnopqrstuvwxyz'),
  ...codesFrom(7, '0123456789'),
};

/** Each role's pattern for a view's class. The first that fits wins. */
export const androidRoles: Record<string, RegExp> = {
  textbox: /EditText|AutoCompleteTextView/,
  switch: /Switch|ToggleButton/,
  radio: /RadioButton/,
  checkbox: /CheckBox|CheckedTextView/,
  slider: /SeekBar|Slider|RatingBar/,
  progressbar: /ProgressBar/,
  combobox: /Spinner/,
  button: /Button/,
  list: /ListView|RecyclerView|GridView/,
};
