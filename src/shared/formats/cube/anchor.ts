import { SaxesParser } from 'saxes';
import { NONE } from '../../trace/definitions';
import { checkLimit } from '../../trace/limits';

/** An element of anchor.xml. Its attributes and the texts of its children are its fields. */
export interface Element {
  fields: Record<string, string | undefined>;
  /** The index of the enclosing element of the kind that can hold it, or NONE. */
  parent: number;
}

const parentKinds = {
  attr: 'attr',
  metric: 'metric',
  region: 'region',
  cnode: 'cnode',
  systemtreenode: 'systemtreenode',
  locationgroup: 'systemtreenode',
  location: 'locationgroup',
} as const;

type Kind = keyof typeof parentKinds;

/** In document order, which for the call tree is depth first. */
export type Anchor = Record<Kind, Element[]>;

/** Null unless the XML is well-formed. */
export function parseAnchor(xml: string): Anchor | null {
  const byKind = <T>() =>
    Object.fromEntries(Object.keys(parentKinds).map((kind) => [kind, [] as T[]])) as Record<Kind, T[]>;
  const anchor = byKind<Element>();
  const open = byKind<number>();
  const stack: (Element | null)[] = [];
  let text = '';
  let isWellFormed = true;
  const parser = new SaxesParser();
  parser.on('error', () => {
    isWellFormed = false;
  });
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    checkLimit('nested calls', stack.push(null));
    if (!Object.hasOwn(parentKinds, name)) return;
    const kind = name as Kind;
    const element = { fields: attributes, parent: open[parentKinds[kind]].at(-1) ?? NONE };
    checkLimit('distinct names', anchor[kind].push(element));
    open[kind].push(anchor[kind].length - 1);
    stack[stack.length - 1] = element;
  });
  parser.on('text', (more) => {
    text += more;
  });
  parser.on('closetag', ({ name }) => {
    const owner = stack.at(-2);
    if (stack.pop()) open[name as Kind].pop();
    else if (owner) owner.fields[name] = text.trim();
  });
  parser.write(xml).close();
  return isWellFormed ? anchor : null;
}
