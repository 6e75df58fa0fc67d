import { Kind } from '../sorting/records';
import type { UnsortedTrace } from '../sorting/unsorted-trace';
import type { TraceEvent } from './event';
import type { Rows } from './rows';

const CPU = 0;

/** The PyTorch profiler writes an instant for each allocation. Older versions give its size, but no total. */
export function addMemorySample(unsorted: UnsortedTrace, event: TraceEvent, rows: Rows, time: number): void {
  const device = event.numberNamed('Device Type') === CPU ? 'CPU' : `GPU ${event.numberNamed('Device Id')}`;
  const total = event.numberNamed('Total Allocated');
  const hasTotal = Number.isFinite(total);
  const value = hasTotal ? total : event.numberNamed('Bytes');
  if (!Number.isFinite(value)) return;
  const name = `${hasTotal ? 'Allocated memory' : 'Memory allocated since the start'}, ${device}`;
  const counter = unsorted.counter({ name, unit: 'bytes', accumulated: false });
  unsorted.spool.add(
    rows.ofProcess('Counters', 'counters'),
    time,
    hasTotal ? Kind.sample : Kind.increment,
    0,
    counter,
    0,
    0,
    value,
  );
}
