import { defineLayer, defineQuery } from '../../analysis/layer';
import { firstAtLeast } from '../../base/sorted';
import { EVERYTHING } from '../../index/path-totals';
import { locationsIn, type Scope } from '../../trace/scope';
import { GrowingTable } from '../../trace/table';
import { RecordKind } from '../../trace/tables';
import { OperationSums, type OperationTotals } from './operation-sums';

const transferSchema = { start: 'time', end: 'time', kind: 'u8', subject: 'i32', bytes: 'f64' } as const;

/** Transfers in the order of their beginnings. `end` is NaN for one that never completed. */
function transfersLayer(name: string, beginnings: number[], completion: number) {
  return defineLayer({
    name,
    needs: {},
    compute({ trace }) {
      const { locations } = trace.definitions;
      const table = new GrowingTable(transferSchema);
      const first = new Int32Array(locations.length + 1);
      for (const location of locations.keys()) {
        const { length, time, kind, subject, id, value } = trace.read('records', location);
        // An id is unique only within its file or window.
        const openBySubject = new Map<number, Map<number, number>>();
        for (let record = 0; record < length; record++) {
          const open = openBySubject.get(subject[record]);
          if (beginnings.includes(kind[record])) {
            const row = table.add();
            table.rows.start[row] = time[record];
            table.rows.end[row] = Number.NaN;
            table.rows.kind[row] = kind[record];
            table.rows.subject[row] = subject[record];
            table.rows.bytes[row] = value[record];
            openBySubject.set(subject[record], (open ?? new Map()).set(id[record], row));
          } else if (kind[record] === completion) {
            const row = open?.get(id[record]);
            if (row === undefined) continue;
            open?.delete(id[record]);
            table.rows.end[row] = time[record];
            // A read or write may move less than was asked for.
            if (completion === RecordKind.ioComplete) table.rows.bytes[row] = value[record];
          }
        }
        first[location + 1] = table.length;
      }
      return { ...table.finish(SharedArrayBuffer), first };
    },
  });
}

export interface TransferSummary {
  /** The subject is a window, or a file's name in `Definitions.strings`. */
  by: 'subject' | 'rank';
  /** `kind` is a `RecordKind`, and `subject` is what `by` says. */
  rows: OperationTotals[];
  /** Those that never completed are in no row. */
  unfinished: number;
  /** Whether the trace has any, in any range. */
  recorded: boolean;
}

/** Sums up the transfers that began in the range. */
function summaryOf(layer: ReturnType<typeof transfersLayer>) {
  return defineQuery({
    needs: { transfers: layer },
    run({ trace, transfers }, { by, ...scope }: Scope & Pick<TransferSummary, 'by'>): TransferSummary {
      const { first, start, end, kind, subject, bytes } = transfers;
      const { from, to } = scope.range ?? EVERYTHING;
      const sums = new OperationSums();
      let unfinished = 0;
      for (const location of locationsIn(trace.definitions, scope)) {
        const { rank } = trace.definitions.locations[location];
        const last = firstAtLeast(start, to, first[location], first[location + 1]);
        for (let row = firstAtLeast(start, from, first[location], last); row < last; row++) {
          if (Number.isNaN(end[row])) unfinished++;
          else sums.add(kind[row], by === 'rank' ? rank : subject[row], bytes[row], location, start[row], end[row]);
        }
      }
      return { by, rows: sums.finish(trace), unfinished, recorded: transfers.length > 0 };
    },
  });
}

const { read, write, ioComplete, put, get, atomic, oneSidedComplete } = RecordKind;

export const ioSummary = summaryOf(transfersLayer('file transfers', [read, write], ioComplete));
export const oneSidedSummary = summaryOf(transfersLayer('one-sided transfers', [put, get, atomic], oneSidedComplete));
