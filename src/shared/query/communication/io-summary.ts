import { defineLayer, defineQuery } from '../../analysis/layer';
import { EVERYTHING } from '../../index/path-totals';
import { firstAtLeast } from '../../sorted';
import { GrowingTable } from '../../trace/table';
import { RecordKind } from '../../trace/tables';
import { locationsIn, type Scope } from '../scope';
import { OperationSums, type OperationTotals } from './operation-sums';

/** Reads and writes in the order of their beginnings. `end` is NaN for one that never completed. */
const ioLayer = defineLayer({
  name: 'file operations',
  needs: {},
  compute({ trace }) {
    const { locations } = trace.definitions;
    const table = new GrowingTable({ start: 'time', end: 'time', kind: 'u8', file: 'i32', bytes: 'f64' } as const);
    const first = new Int32Array(locations.length + 1);
    for (const location of locations.keys()) {
      const { length, time, kind, subject, id, value } = trace.read('records', location);
      // An id is unique only within its file.
      const openByFile = new Map<number, Map<number, number>>();
      for (let record = 0; record < length; record++) {
        if (kind[record] === RecordKind.read || kind[record] === RecordKind.write) {
          const row = table.add();
          table.rows.start[row] = time[record];
          table.rows.end[row] = Number.NaN;
          table.rows.kind[row] = kind[record];
          table.rows.file[row] = subject[record];
          openByFile.set(subject[record], (openByFile.get(subject[record]) ?? new Map()).set(id[record], row));
        } else if (kind[record] === RecordKind.ioComplete) {
          const open = openByFile.get(subject[record]);
          const row = open?.get(id[record]);
          if (row === undefined) continue;
          open?.delete(id[record]);
          table.rows.end[row] = time[record];
          table.rows.bytes[row] = value[record];
        }
      }
      first[location + 1] = table.length;
    }
    return { ...table.finish(SharedArrayBuffer), first };
  },
});

export interface IoSummary {
  by: 'file' | 'rank';
  /** `kind` is `RecordKind.read` or `write`. `subject` is a rank, or a file's name in `Definitions.strings`. */
  rows: OperationTotals[];
  /** Those that never completed are in no row. */
  unfinished: number;
  /** Whether the trace has any, in any range. */
  recorded: boolean;
}

/** The reads and writes that began in the range. */
export const ioSummary = defineQuery({
  needs: { io: ioLayer },
  run({ trace, io }, scope: Scope & Pick<IoSummary, 'by'>): IoSummary {
    const { first, start, end, kind, file, bytes } = io;
    const { from, to } = scope.range ?? EVERYTHING;
    const sums = new OperationSums();
    let unfinished = 0;
    for (const location of locationsIn(trace.definitions, scope)) {
      const { rank } = trace.definitions.locations[location];
      const last = firstAtLeast(start, to, first[location], first[location + 1]);
      for (let row = firstAtLeast(start, from, first[location], last); row < last; row++) {
        if (Number.isNaN(end[row])) unfinished++;
        else sums.add(kind[row], scope.by === 'file' ? file[row] : rank, bytes[row], location, start[row], end[row]);
      }
    }
    return { by: scope.by, rows: sums.finish(trace), unfinished, recorded: io.length > 0 };
  },
});
