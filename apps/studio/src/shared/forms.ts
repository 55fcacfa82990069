import type { SyntheticEvent } from 'react';

/** A form's `onSubmit`, which keeps the browser from loading another page. */
export const submitting =
  (act: () => unknown) =>
  (event: SyntheticEvent): void => {
    event.preventDefault();
    act();
  };

type Fields<Values, Type> = {
  [Name in keyof Values]-?: Values[Name] extends Type | undefined ? Name : never;
}[keyof Values];
type OnChange<Input> = (event: { currentTarget: Input }) => void;

interface Inputs<Values> {
  /** `tidy` makes the field's value of what is typed. */
  text: (
    name: Fields<Values, string>,
    tidy?: (typed: string) => string | undefined,
  ) => { value: string; onChange: OnChange<{ value: string }> };
  /** The field is left out while it is as by default. */
  flag: (
    name: Fields<Values, boolean>,
    byDefault?: boolean,
  ) => { checked: boolean; onChange: OnChange<{ checked: boolean }> };
}

export const trimmedOrNone = (typed: string): string | undefined => typed.trim() || undefined;

/** Gives the props that bind an input to one field of `values`. */
export function inputsOf<Values extends object>(
  values: Values,
  set: (change: Partial<NoInfer<Values>>) => void,
): Inputs<Values> {
  const put = (name: keyof Values, value: unknown): void =>
    set({ [name]: value } as Partial<Values>);
  return {
    text: (name, tidy = (typed) => typed) => ({
      value: (values[name] ?? '') as string,
      onChange: ({ currentTarget: { value } }) => put(name, tidy(value)),
    }),
    flag: (name, byDefault = false) => ({
      checked: (values[name] ?? byDefault) as boolean,
      onChange: ({ currentTarget: { checked } }) =>
        put(name, checked === byDefault ? undefined : checked),
    }),
  };
}

/** The props of an input whose value can be left out. */
export interface OptionalValue<Value> {
  value?: Value;
  onChange: (value: Value | undefined) => void;
}

export interface DialogProps {
  onClose: () => void;
}

/** The props of a dialog that edits what is `saved`, or else makes a new one. */
export type EditDialogProps<Item> = DialogProps & { saved?: Item };

/** The props of a button that starts a change, and spins until it is done. */
export function triggerOf({ isPending, mutate }: { isPending: boolean; mutate: () => void }): {
  loading: boolean;
  onClick: () => void;
} {
  return { loading: isPending, onClick: () => mutate() };
}
