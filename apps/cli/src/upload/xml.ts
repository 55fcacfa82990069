import sax from 'sax';

export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  text: string;
}

const maxDepth = 100;

/** Gives the top-level elements. Only XML's own five entities are known, so a DOCTYPE expands nothing. */
export function parseXml(xml: string): XmlElement[] {
  const top: XmlElement = { name: '', attributes: {}, children: [], text: '' };
  const open: XmlElement[] = [];
  const parser = sax.parser(true, { strictEntities: true });
  parser.onerror = ({ message }) => {
    throw new Error(`line ${parser.line + 1} is not well-formed XML: ${message.split('\n', 1)[0]}`);
  };
  parser.onopentag = ({ name, attributes }) => {
    const element = { name, attributes, children: [], text: '' };
    (open.at(-1) ?? top).children.push(element);
    if (open.push(element) > maxDepth) throw new Error(`its elements nest over ${maxDepth} deep`);
  };
  parser.onclosetag = () => void open.pop();
  parser.ontext = parser.oncdata = (text) => void ((open.at(-1) ?? top).text += text);
  parser.write(xml.replaceAll(/\r\n?/g, '\n')).close();
  // The parser checks this only for the first top-level element.
  if (open.length > 0) throw new Error('its end is not well-formed XML: Unclosed root tag');
  return top.children;
}
