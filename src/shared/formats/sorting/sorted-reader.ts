import type { LocationReader } from '../../trace/builder';
import type { Definitions } from '../../trace/definitions';
import type { Files } from '../format';
import { Feeder } from './feeder';
import { recordsIn, type SortedPlan } from './finish-draft';
import { RECORD_BYTES, Records } from './records';
import { orderByTimeAndTie } from './sort';
import { readTape } from './tape';

const PIECE_RECORDS = 1 << 15;

/** The `reader` of every format that goes through the sort stage. */
export function sortedReader(definitions: Definitions, plan: SortedPlan, files: Files): LocationReader {
  const feeder = new Feeder(definitions, plan.rankOfTrack);
  let buffer = new Uint8Array(0);
  const allocate = (count: number) => {
    if (count * RECORD_BYTES > buffer.length) buffer = new Uint8Array(Math.ceil(count * 1.1) * RECORD_BYTES);
    return new Records(buffer.subarray(0, count * RECORD_BYTES));
  };

  const playInPieces = (first: number, end: number) => {
    for (; first < end; first += PIECE_RECORDS) {
      const records = allocate(Math.min(PIECE_RECORDS, end - first));
      readTape(files, plan.tape, first, records.bytes);
      for (let row = 0; row < records.length; row++) feeder.play(records, row);
    }
  };
  const sortAndPlay = (parts: number[]) => {
    const records = allocate(recordsIn(parts));
    for (let part = 0, at = 0; part < parts.length; at += parts[part + 1] * RECORD_BYTES, part += 2)
      readTape(files, plan.tape, parts[part], records.bytes.subarray(at, at + parts[part + 1] * RECORD_BYTES));
    const order = orderByTimeAndTie(records);
    for (let at = 0; at < order.length; at++) feeder.play(records, order[at]);
  };

  return (location, builder) => {
    const { parts, isSorted, shift } = plan.strands[location];
    // A record of the file may be several here, or none, so only their total is known.
    if (location === 0) builder.events += plan.events;
    feeder.begin(builder, shift);
    if (!isSorted) sortAndPlay(parts);
    else for (let part = 0; part < parts.length; part += 2) playInPieces(parts[part], parts[part] + parts[part + 1]);
    feeder.end();
  };
}
