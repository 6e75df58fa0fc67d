import { grouped, sumOf } from '../../base/lists';
import { NONE, type Rank } from '../../trace/definitions';
import type { Grid } from '../skeleton/grid';
import type { Step } from '../skeleton/loop-program';
import type { LoopAction } from './rank-loop';

/** The calls that some ranks have in common. A rank at the edge of the grid leaves out those without a partner. */
export interface CommonCalls {
  steps: Step[];
  /** By step: whether it is a part of an MPI_Sendrecv. */
  isSendrecv: boolean[];
  /** For each of the ranks: the step of each of its actions. */
  stepsOfRank: Map<Rank, number[]>;
}

/** The shortest sequence that has both as subsequences. */
export function shortestSupersequence(a: string[], b: string[]): string[] {
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  const merged: string[] = [];
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) {
    if (a[i] === b[j]) j++;
    else if (common[i + 1][j] < common[i][j + 1]) {
      merged.push(b[j++]);
      continue;
    }
    merged.push(a[i++]);
  }
  return [...merged, ...a.slice(i), ...b.slice(j)];
}

/** A call in terms that are the same on all ranks, as text so that it can be compared. */
function callOf(grid: Grid, rank: Rank, { kind, peer, isMessage }: LoopAction): string {
  if (!isMessage) return JSON.stringify({ do: kind, root: peer === NONE ? undefined : peer });
  return JSON.stringify({ do: kind, [kind.endsWith('send') ? 'to' : 'from']: grid.offsetsBetween(rank, peer) });
}

/** The step of each of a rank's calls, or null if the simulator would make other calls from these steps. */
function placeCalls(grid: Grid, rank: Rank, own: string[], common: string[], steps: Step[]): number[] | null {
  const places: number[] = [];
  for (const [index, { do: kind, to, from }] of steps.entries()) {
    const offsets = to ?? from;
    if (offsets && grid.rankAt(rank, offsets) === null) continue;
    if (common[index] === own[places.length]) places.push(index);
    else if (kind !== 'waitall') return null;
  }
  return places.length === own.length ? places : null;
}

function waitsBetween(steps: Step[], post: number, wait: number): number {
  const between = post < wait ? steps.slice(post, wait) : [...steps.slice(post), ...steps.slice(0, wait)];
  return between.filter((step) => step.do === 'waitall').length;
}

/** Null if the ranks differ by more than their places on the grid. */
export function commonCalls(grid: Grid, ranks: Rank[], bodyOf: (rank: Rank) => LoopAction[]): CommonCalls | null {
  const callsOfRank = ranks.map((rank) => bodyOf(rank).map((action) => callOf(grid, rank, action)));
  const distinct = [...grouped(callsOfRank, String).values()].map(([calls]) => calls);
  const common = distinct.sort((a, b) => b.length - a.length).reduce(shortestSupersequence);
  const steps = common.map((call): Step => JSON.parse(call));

  const stepsOfRank = new Map<Rank, number[]>();
  const actionsOfStep = steps.map((): LoopAction[] => []);
  for (const [index, rank] of ranks.entries()) {
    const places = placeCalls(grid, rank, callsOfRank[index], common, steps);
    if (!places) return null;
    stepsOfRank.set(rank, places);
    for (const [position, action] of bodyOf(rank).entries()) {
      const step = places[position];
      actionsOfStep[step].push(action);
      if (action.completedAt !== NONE) steps[step].skipWaits ??= waitsBetween(steps, step, places[action.completedAt]);
    }
  }
  for (const [index, actions] of actionsOfStep.entries()) {
    const hasSize = !/recv|waitall|barrier/.test(steps[index].do);
    if (hasSize) steps[index].size = Math.round(sumOf(actions, ({ meanBytes }) => meanBytes) / actions.length);
  }
  const isSendrecv = actionsOfStep.map((actions) => actions.length > 0 && actions.every((each) => each.isSendrecv));
  return { steps, isSendrecv, stepsOfRank };
}
