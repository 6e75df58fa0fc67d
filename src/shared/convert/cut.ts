import { parseRanks, parseSeconds } from '../text/parse';
import type { RankNumber } from '../trace/definitions';
import { formatRanks } from '../trace/rank-numbers';

/** A part of a trace. Times are seconds from its start. */
export interface Cut {
  from?: number;
  to?: number;
  ranks?: RankNumber[];
}

/** A part of a trace is opened by a path of its own, such as "run/traces.otf2#from=1&to=2&ranks=0-3". */
export function pathWithCut(path: string, { from, to, ranks }: Cut): string {
  const parts = Object.entries({ from, to, ranks: ranks && formatRanks(ranks) }).filter(
    ([, value]) => value !== undefined,
  );
  return parts.length === 0 ? path : `${path}#${parts.map(([name, value]) => `${name}=${value}`).join('&')}`;
}

export function splitCut(path: string): { path: string; cut: Cut | null } {
  const [, whole, list] = /^(.+)#((?:&?(?:from|to|ranks)=[^&#/\\]+)+)$/s.exec(path) ?? [];
  if (!whole) return { path, cut: null };
  const entries = list.split('&').map((part) => {
    const [name, value] = part.split('=');
    return [name, name === 'ranks' ? parseRanks(value) : parseSeconds(value)];
  });
  return { path: whole, cut: Object.fromEntries(entries) };
}
