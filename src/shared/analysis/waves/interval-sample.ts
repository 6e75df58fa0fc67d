import { NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { GrowingTable, joinTables, type Table } from '../../trace/table';
import { Buckets, isSampled } from '../iterations/buckets';
import type { CallIntervals } from '../iterations/call-intervals';
import type { Communication } from '../matching/communication';
import { batchesIn, type Part } from '../parts';

/** A prime, so that the sample does not fall into step with a period of the program. */
const SAMPLED_INTERVALS = 49_999;

/** How the parts draw one evenly spread sample from each of some sets of groups, however the trace is parted. */
export interface SamplePlan {
  /** NONE leaves a group out. */
  setOfGroup: Int32Array;
  /** By set: its intervals. */
  sizes: Int32Array;
  /** By group: the intervals of its set in the groups before. */
  before: Int32Array;
}

export function planSample({ groups }: CallIntervals, sets: number, setOfGroup: Int32Array): SamplePlan {
  const sizes = new Int32Array(sets);
  const before = new Int32Array(groups.length);
  for (let group = 0; group < groups.length; group++) {
    if (setOfGroup[group] === NONE) continue;
    before[group] = sizes[setOfGroup[group]];
    sizes[setOfGroup[group]] += groups.count[group] + groups.opens[group];
  }
  return { setOfGroup, sizes, before };
}

const sampleSchema = { set: 'i32', value: 'f64' } as const;

/** A part's share of the sample of lengths. `less` is by group, and subtracted from them. */
export function drawSample(
  { calls }: Communication,
  { groups, groupOfCall, lengthOfCall }: CallIntervals,
  { setOfGroup, sizes, before }: SamplePlan,
  part: Part,
  less?: Float64Array,
): Table<typeof sampleSchema> {
  const due = new Int32Array(sizes.length);
  for (let group = groups.first[part.endLocation] - 1; group >= groups.first[part.firstLocation]; group--) {
    const set = setOfGroup[group];
    if (set !== NONE) due[set] = (before[group] * SAMPLED_INTERVALS) % sizes[set];
  }
  const sample = new GrowingTable(sampleSchema);
  const window = new RowWindow({ groupOfCall, lengthOfCall });
  const drawFromWindow = () => {
    const { length, rows } = window;
    for (let call = 0; call < length; call++) {
      const group = rows.groupOfCall[call];
      const set = group === NONE ? NONE : setOfGroup[group];
      if (set === NONE || !isSampled(due, set, SAMPLED_INTERVALS, sizes[set])) continue;
      const row = sample.add();
      sample.rows.set[row] = set;
      sample.rows.value[row] = rows.lengthOfCall[call] - (less ? less[group] : 0);
    }
  };
  for (const { from, to } of batchesIn(calls, part)) {
    if (setOfGroup.subarray(groups.first[from], groups.first[to]).every((set) => set === NONE)) continue;
    window.moveTo(calls.first[from], calls.first[to]);
    drawFromWindow();
  }
  return sample.finish();
}

/** The values by set. */
export function joinSample({ sizes }: SamplePlan, parts: Table<typeof sampleSchema>[]): Buckets {
  const { set, value } = joinTables(sampleSchema, parts);
  return new Buckets(sizes.length, set, value);
}
