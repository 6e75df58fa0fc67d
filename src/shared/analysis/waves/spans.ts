import { firstAtLeast } from '../../base/sorted';
import type { RowStorage, StoredRows } from '../../index/stored-rows';
import { NONE, type Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { GrowingTable, type Table } from '../../trace/table';
import { OperationFlag } from '../../trace/tables';
import { InstanceSummary } from '../matching/instance-summary';
import type { InstanceIndex } from '../matching/instances';
import { batchesIn, type Part } from '../parts';
import type { WaitIndex } from '../waits/waits';
import { type Delays, onsetsOf } from './delays';
import { waitsForAllRanks } from './rank-waits';
import type { WaveContext } from './wave-context';

/**
 * Some delay is under way from `from` until all ranks synchronise in the collective `instance`, at `to`. That ends every
 * lag, so no wait between two spans needs a look. If they never do, these two are NONE and Infinity.
 */
const spanSchema = { from: 'f64', to: 'f64', instance: 'i32' } as const;

export type Spans = Table<typeof spanSchema>;

/** Whether a wait is in a blocking collective of all ranks. */
export function synchronises({ waits, communication, everyone }: WaveContext, wait: WaitIndex): boolean {
  if (!waitsForAllRanks[waits.pattern.get(wait)]) return false;
  const { collectives, instances, instanceOfCollective } = communication;
  const operation = waits.operation.get(wait);
  const instance = instanceOfCollective.get(operation);
  return (
    instance !== NONE &&
    !(collectives.flags.get(operation) & OperationFlag.nonBlocking) &&
    instances.sizeOf(instance) >= everyone
  );
}

/** By instance: when the last wait in it ends, or -Infinity if it is not such a collective. */
export const synchronisations = new InstanceSummary({ time: 'f64' }, (into, at, from, row) => {
  into.time[at] = Math.max(into.time[at], from.time[row]);
});

export function findSynchronisations(context: WaveContext, part: Part, storage: RowStorage): StoredRows {
  const { waits, communication } = context;
  const { first } = communication.collectives;
  const firstRow = first[part.firstLocation];
  const ends = new Float64Array(first[part.endLocation] - firstRow).fill(-Infinity);
  const patterns = new RowWindow({ pattern: waits.pattern });
  for (const { from, to } of ends.length > 0 ? batchesIn(waits, part) : []) {
    const { pattern } = patterns.moveTo(waits.first[from], waits.first[to]);
    for (let row = 0, { length } = patterns; row < length; row++) {
      const wait = patterns.from + row;
      if (waitsForAllRanks[pattern[row]] && synchronises(context, wait))
        ends[waits.operation.get(wait) - firstRow] = waits.end.get(wait);
    }
  }
  return synchronisations.ofPart(communication, part, storage, (into, at, row) => {
    into.time[at] = ends[row - firstRow];
  });
}

export function spansOf(delays: Delays, synchronisedAt: Float64Array): Spans {
  const instances: InstanceIndex[] = [];
  for (let instance = 0; instance < synchronisedAt.length; instance++)
    if (synchronisedAt[instance] > -Infinity) instances.push(instance);
  instances.sort((a, b) => synchronisedAt[a] - synchronisedAt[b]);
  const times = instances.map((instance) => synchronisedAt[instance]);
  const spans = new GrowingTable(spanSchema);
  let until: Ticks = -Infinity;
  for (const onset of onsetsOf(delays).sort()) {
    if (onset <= until) continue;
    const next = firstAtLeast(times, onset);
    until = times[next] ?? Infinity;
    const span = spans.add();
    spans.rows.from[span] = onset;
    spans.rows.to[span] = until;
    spans.rows.instance[span] = instances[next] ?? NONE;
  }
  return spans.finish();
}
