export const ariaRoles =
  `alert alertdialog application article banner blockquote button caption cell
  checkbox code columnheader combobox complementary contentinfo definition deletion dialog directory
  document emphasis feed figure form generic grid gridcell group heading img insertion link list
  listbox listitem log main mark marquee math meter menu menubar menuitem menuitemcheckbox
  menuitemradio navigation none note option paragraph presentation progressbar radio radiogroup region
  row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript
  superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid
  treeitem`.split(/\s+/);

/** A misspelt role would match nothing, and so pass any check for absence. */
export function ariaRole(name: string): never {
  if (!ariaRoles.includes(name.toLowerCase())) throw new Error(`"${name}" is not an ARIA role`);
  return name.toLowerCase() as never;
}
