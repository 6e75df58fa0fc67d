import type { ChunkReader, DefectReporter } from './chunks';
import type { Cursor } from './cursor';

export const Mapping = {
  string: 0,
  attribute: 1,
  location: 2,
  region: 3,
  group: 4,
  metric: 5,
  communicator: 6,
  parameter: 7,
  window: 8,
  sourceLine: 9,
  context: 10,
  ioHandle: 13,
} as const;

const MAPPING_TABLE = 5;
const CLOCK_OFFSET = 6;
const DENSE = 0;

export interface ClockOffset {
  time: bigint;
  offset: bigint;
}

/** Events carry ids private to their location, and times on its own clock. */
export class LocalDefinitions {
  /** None unless there are two or more: the reference library ignores a lone one. */
  readonly offsets: ClockOffset[] = [];
  private readonly tables: (number[] | Map<number, number> | undefined)[] = [];

  constructor(chunks: ChunkReader, path: string, report: DefectReporter) {
    chunks.readDefinitions(
      path,
      (id, cursor) => {
        if (id === MAPPING_TABLE) this.readTable(cursor);
        else if (id === CLOCK_OFFSET) this.readOffset(cursor);
      },
      report,
    );
    if (this.offsets.length === 1) this.offsets.pop();
  }

  /** Visits the ids that have an entry. Any other stands for itself. */
  forEachMapped(mapping: number, visit: (globalId: number, localId: number) => void): void {
    this.tables[mapping]?.forEach(visit);
  }

  globalId(mapping: number, id: number): number {
    const table = this.tables[mapping];
    if (table === undefined) return id;
    return (Array.isArray(table) ? table[id] : table.get(id)) ?? id;
  }

  private readTable(cursor: Cursor): void {
    const [mapping, count, mode] = [cursor.u8(), cursor.count(cursor.c64()), cursor.u8()];
    const table = mode === DENSE ? ([] as number[]) : new Map<number, number>();
    for (let entry = 0; entry < count; entry++) {
      if (Array.isArray(table)) table.push(cursor.c64());
      else table.set(cursor.c64(), cursor.c64());
    }
    this.tables[mapping] ??= table;
  }

  private readOffset(cursor: Cursor): void {
    const point = { time: cursor.bigX64(), offset: BigInt.asIntN(64, cursor.bigC64()) };
    if (point.time > (this.offsets.at(-1)?.time ?? -1n)) this.offsets.push(point);
  }
}
