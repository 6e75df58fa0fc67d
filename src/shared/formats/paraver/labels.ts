import { ValueKeys } from './wide-values';

/** What the .pcf and .row files beside a trace call things. Both are optional. */
export interface Labels {
  states: Map<number, string>;
  types: Map<number, { name: string; values: Map<number, string> }>;
  /** The keys of `values`. */
  keys: ValueKeys;
  /** By level, such as THREAD or NODE. */
  rows: Map<string, string[]>;
}

const linesOf = (text: string) =>
  text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);

/** Long function names are written as `short..ened [full_name]`. */
const fullName = (label: string) => /^\S*\.\.\S* \[(.+)\]$/.exec(label)?.[1] ?? label;

export function parseLabels(pcf: string, row: string): Labels {
  const labels: Labels = { states: new Map(), types: new Map(), keys: new ValueKeys(), rows: new Map() };
  let section = '';
  /** The values that follow a block of types belong to all of them. */
  let values = new Map<number, string>();
  for (const line of linesOf(pcf)) {
    const [, number, rest] = /^(-?\d+)\s+(.*)/.exec(line) ?? [];
    if (/^[A-Z_]+$/.test(line)) {
      section = line;
      if (section === 'EVENT_TYPE') values = new Map();
    } else if (rest === undefined) continue;
    else if (section === 'STATES') labels.states.set(Number(number), rest);
    else if (section === 'VALUES') values.set(labels.keys.keyOf(number), fullName(rest));
    else if (section === 'EVENT_TYPE') {
      const [, type, name] = /^(\d+)\s+(.*)/.exec(rest) ?? [];
      if (name) labels.types.set(Number(type), { name, values });
    }
  }
  let names: string[] = [];
  for (const line of linesOf(row)) {
    const level = /^LEVEL\s+(\w+)\s+SIZE/.exec(line)?.[1];
    if (level) {
      names = [];
      labels.rows.set(level, names);
    } else names.push(line);
  }
  return labels;
}
