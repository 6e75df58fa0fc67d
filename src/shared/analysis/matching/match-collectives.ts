import { grouped, minOf } from '../../base/lists';
import { joinRows } from '../../index/stored-rows';
import { type Definitions, NONE, type Rank } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import { type CollectiveRuns, firstFunctionKey } from './collective-runs';
import type { Tables } from './communication';
import { exchangesData } from './infer-collectives';
import { instanceSchema, type MatchedCollectives, seatSchema } from './instances';
import { endRow, firstRow } from './rows';

interface Run {
  index: number;
  key: number;
  rank: Rank;
  start: number;
  count: number;
  scripts: CollectiveRuns['scripts'];
  script: number;
}

/** The groups of runs under one key whose collectives belong together, each in communicator order. */
function groupsOf(key: number, runs: Run[], { calls }: Tables, definitions: Definitions): Run[][] {
  const { communicators, processes } = definitions;
  if (key >= firstFunctionKey(definitions)) {
    // A rank may open a file by itself, but one that is alone with its count of exchanges has partners with another.
    const needsPartners = exchangesData(runs[0].scripts.operation[runs[0].script]) && processes.length > 1;
    return [...grouped(runs, ({ count }) => count).values()].filter((group) => group.length > 1 || !needsPartners);
  }
  const { kind, members, remoteMembers = [] } = communicators[key >> 1];
  if (kind !== 'processes') return runs.map((run) => [run]);
  // A rank whose file is missing would otherwise void every operation of the others.
  const isTraced = (rank: Rank) =>
    rank in processes && endRow(calls, processes[rank]) > firstRow(calls, processes[rank]);
  const runOfRank = new Map(runs.map((run) => [run.rank, run]));
  const ranks = [...new Set([...members, ...remoteMembers])].filter(isTraced);
  const group = ranks.flatMap((rank) => runOfRank.get(rank) ?? []);
  return group.length > 0 && group.length === ranks.length ? [group] : [];
}

/** One run for each script. */
const distinctScripts = (group: Run[]): Run[] =>
  [...grouped(group, ({ scripts }) => scripts).values()].flatMap((ofPart) => [
    ...new Map(ofPart.map((run) => [run.script, run])).values(),
  ]);

/**
 * The k-th collective that each member posted on a communicator is one operation. Where the members are unknown, the
 * ranks that called a function equally often stand in for the communicator. No row of `collectives` is read.
 */
export function matchCollectives(
  parts: CollectiveRuns[],
  tables: Tables,
  definitions: Definitions,
): MatchedCollectives {
  const all: Run[] = [];
  for (const { runs, scripts } of parts) {
    const { key, rank, start, count, script } = runs;
    for (let run = 0; run < runs.length; run++)
      all.push({
        index: all.length,
        key: key[run],
        rank: rank[run],
        start: start[run],
        count: count[run],
        scripts,
        script: script[run],
      });
  }
  const runs = {
    start: Int32Array.from(all, ({ start }) => start),
    turns: new Int32Array(all.length),
    firstTurn: new Int32Array(all.length),
  };
  const instances = new GrowingTable(instanceSchema);
  const seats = new GrowingTable(seatSchema);
  const first = [0];
  const instanceOfTurn: number[] = [];

  const addInstances = (group: Run[]) => {
    const turns = minOf(group.map(({ count }) => count));
    const firstSeat = seats.length;
    for (const { index, rank, start } of group) {
      const seat = seats.add();
      seats.rows.rank[seat] = rank;
      seats.rows.start[seat] = start;
      runs.turns[index] = turns;
      runs.firstTurn[index] = instanceOfTurn.length;
    }
    const distinct = distinctScripts(group);
    for (let turn = 0; turn < turns; turn++) {
      const operation = group[0].scripts.operation[group[0].script + turn];
      if (distinct.some(({ scripts, script }) => scripts.operation[script + turn] !== operation)) {
        instanceOfTurn.push(NONE);
        continue;
      }
      const instance = instances.add();
      const { rows } = instances;
      rows.operation[instance] = operation;
      // On an inter-communicator, the root's own side does not name it.
      rows.root[instance] = distinct.reduce((root, run) => Math.max(root, run.scripts.root[run.script + turn]), NONE);
      rows.turn[instance] = turn;
      rows.firstSeat[instance] = firstSeat;
      first.push(first[instance] + group.length);
      instanceOfTurn.push(instance);
    }
  };

  for (const [key, ofKey] of [...grouped(all, ({ key }) => key)].sort(([a], [b]) => a - b))
    if (key !== NONE) groupsOf(key, ofKey, tables, definitions).forEach(addInstances);
  return {
    instances: instances.finish(),
    first: Int32Array.from(first),
    seats: seats.finish(),
    runs,
    instanceOfTurn: Int32Array.from(instanceOfTurn),
    places: joinRows(parts.map(({ places }) => places)),
    hasSizes: parts.some(({ hasSizes }) => hasSizes),
  };
}
