import { InputError } from '../../base/input-error';
import { CHUNK_MAGIC, END_OF_FILE, LITTLE_ENDIAN } from '../../formats/otf2/chunks';
import { type Definitions, NONE, type Ticks } from '../../trace/definitions';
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

/** Writes NAME.otf2, NAME.def and the folder NAME. No event may be earlier than `start`. The anchor comes last. */
export function writeOtf2(
  output: Output,
  name: string,
  definitions: Definitions,
  start: Ticks,
  source: EventSource,
): void {
  // The largest group must fit in one chunk.
  const chunkBytes = Math.max(SMALLEST_CHUNK, 5 * definitions.locations.length + 1024);
  if (chunkBytes > LARGEST_CHUNK) throw new InputError('The trace has too many locations for OTF2; cut it by ranks.');
  const layout = new Layout(definitions, start);
  const events = new EventWriter(definitions, layout);
  const out = new ChunkWriter(chunkBytes, false);
  const writeDefinitions = (path: string, fill: () => void) => {
    out.open(output(path));
    fill();
    out.close();
  };

  const eventCounts = definitions.locations.map(({ rank }, location) => {
    // The reference library complains of a location without this file.
    writeDefinitions(`${name}/${location}.def`, () => {});
    return events.write(output(`${name}/${location}.evt`), rank, () => source(location, events));
  });
  const global = new DefinitionWriter(out, definitions, layout);
  const [first, last] = events.first <= events.last ? [events.first, events.last] : [0, 0];
  writeDefinitions(`${name}.def`, () => global.write(first, last, eventCounts, events.textAttributes));
  if (definitions.markers.length > 0)
    writeDefinitions(`${name}.marker`, () => writeMarkers(out, definitions, layout.shift));
  writeAnchor(output(`${name}.otf2`), definitions, chunkBytes, global.count);
}
