import { InputError } from '../../base/input-error';
import { CHUNK_MAGIC, END_OF_FILE, LITTLE_ENDIAN } from '../../formats/otf2/chunks';
import { type Definitions, type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { EventSource } from '../../trace/event-sink';
import type { Output, OutputFile } from '../output';
import { ChunkWriter } from './chunk-writer';
import { DefinitionWriter, LONGEST_STRING } from './definition-writer';
import { Encoder } from './encoder';
import { EventWriter } from './event-writer';
import { EVENT_CHUNK_BYTES, Layout } from './layout';

const SMALLEST_CHUNK = 256 << 10;
const LARGEST_CHUNK = 16 << 20;

function writeAnchor(
  file: OutputFile,
  definitions: Definitions,
  definitionChunkBytes: number,
  definitionCount: number,
): void {
  const out = new Encoder(new Uint8Array(256));
  // The formats of the anchor and the trace, then version 3.0.2.
  out.u8(CHUNK_MAGIC, LITTLE_ENDIAN).text('OTF2').u8(3, 2, 3, 0, 2).x64(EVENT_CHUNK_BYTES).x64(definitionChunkBytes);
  // Plain files, not compressed.
  out.u8(1, 1).x64(definitions.locations.length).x64(definitionCount).text('').text('idlewave').text('');
  // No properties, trace id, snapshots or thumbnails.
  out.at += 4 + 8 + 4 + 4;
  out.u8(END_OF_FILE, 1, 0);
  file.append(out.bytes.subarray(0, out.at));
  file.close();
}

function writeMarkers(out: ChunkWriter, { markers }: Definitions, shift: number): void {
  const categories = [...new Set(markers.map(({ category }) => category))];
  categories.forEach((category, id) => {
    const [group, ...rest] = category.slice(0, LONGEST_STRING).split(': ');
    out
      .define(5, 16 + 3 * LONGEST_STRING)
      .number(id)
      .text(group)
      .text(rest.join(': '))
      .u8(0)
      .end();
  });
  for (const { time, duration, category, text, location } of markers) {
    const kept = text.slice(0, LONGEST_STRING);
    out.define(6, 64 + 3 * kept.length).numbers(Math.max(0, time + shift), duration, categories.indexOf(category));
    out
      .u8(location === NONE ? 0 : 1)
      .number(location)
      .text(kept)
      .end();
  }
}

/** What the definitions must know of the events that one thread wrote. */
export interface WrittenEvents extends Pick<EventWriter, 'first' | 'last' | 'textAttributes'> {
  counts: Map<LocationIndex, number>;
}

/** Writes NAME.otf2, NAME.def and the folder NAME. Several threads may each write the events of some locations. */
export class ArchiveWriter {
  private readonly layout: Layout;
  private readonly out: ChunkWriter;

  /** No event may be earlier than `start`. Threads must agree on the `files` that I/O events name, so they list them. */
  constructor(
    private readonly output: Output,
    private readonly name: string,
    private readonly definitions: Definitions,
    start: Ticks,
    files: Iterable<number> = [],
  ) {
    // The largest group must fit in one chunk.
    const chunkBytes = Math.max(SMALLEST_CHUNK, 5 * definitions.locations.length + 1024);
    if (chunkBytes > LARGEST_CHUNK) throw new InputError('The trace has too many locations for OTF2; cut it by ranks.');
    this.out = new ChunkWriter(chunkBytes, false);
    this.layout = new Layout(definitions, start);
    for (const file of files) this.layout.fileId(file);
  }

  writeEvents(source: EventSource, locations: Iterable<LocationIndex>): WrittenEvents {
    const { definitions, name } = this;
    const events = new EventWriter(definitions, this.layout);
    const counts = new Map<LocationIndex, number>();
    for (const location of locations) {
      // The reference library complains of a location without this file.
      this.writeDefinitions(`${name}/${location}.def`, () => {});
      const file = this.output(`${name}/${location}.evt`);
      counts.set(
        location,
        events.write(file, definitions.locations[location].rank, () => source(location, events)),
      );
    }
    return { counts, first: events.first, last: events.last, textAttributes: events.textAttributes };
  }

  /** The anchor comes last. */
  finish(written: WrittenEvents[]): void {
    const { definitions, layout, name, out } = this;
    const counts = definitions.locations.map(() => 0);
    for (const [location, count] of written.flatMap((part) => [...part.counts])) counts[location] = count;
    const textAttributes = new Set(written.flatMap((part) => [...part.textAttributes]));
    const times = written.flatMap(({ first, last }) => (first <= last ? [first, last] : []));
    const [first, last] = times.length > 0 ? [Math.min(...times), Math.max(...times)] : [0, 0];
    const global = new DefinitionWriter(out, definitions, layout);
    this.writeDefinitions(`${name}.def`, () => global.write(first, last, counts, textAttributes));
    if (definitions.markers.length > 0)
      this.writeDefinitions(`${name}.marker`, () => writeMarkers(out, definitions, layout.shift));
    writeAnchor(this.output(`${name}.otf2`), definitions, out.bytes.length, global.count);
  }

  private writeDefinitions(path: string, fill: () => void): void {
    this.out.open(this.output(path));
    fill();
    this.out.close();
  }
}

/** A whole archive, on this thread. */
export function writeOtf2(
  output: Output,
  name: string,
  definitions: Definitions,
  start: Ticks,
  source: EventSource,
): void {
  const archive = new ArchiveWriter(output, name, definitions, start);
  archive.finish([archive.writeEvents(source, definitions.locations.keys())]);
}
