declare module 'sax' {
  interface Parser {
    /** From 0. */
    line: number;
    onopentag: (tag: { name: string; attributes: Record<string, string> }) => void;
    onclosetag: () => void;
    ontext: (text: string) => void;
    oncdata: (text: string) => void;
    onerror: (error: Error) => void;
    write: (text: string) => Parser;
    close: () => Parser;
  }
  const sax: { parser: (strict: true, options: { strictEntities: boolean }) => Parser };
  export default sax;
}
