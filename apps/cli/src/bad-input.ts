/** Something that the person at the terminal has to correct. It is printed plainly, and exits 2. */
export class BadInput extends Error {}
