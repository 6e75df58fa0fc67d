import { type LocationIndex, type Marker, NONE } from '../../trace/definitions';
import type { ChunkReader, DefectReporter } from './chunks';
import type { Cursor } from './cursor';
import { readLocationId } from './global-definitions';
import type { LocationId } from './resolve-locations';

const DEFINITION = 5;
const MARKER = 6;
const LOCATION_SCOPE = 1;

export function readMarkers(
  chunks: ChunkReader,
  path: string,
  origin: bigint,
  locations: Map<LocationId, LocationIndex>,
  report: DefectReporter,
): Marker[] {
  const categories = new Map<number, string>();
  const markers: Marker[] = [];
  const visit = (id: number, c: Cursor) => {
    if (id === DEFINITION) categories.set(c.c32(), `${c.text()}: ${c.text()}`);
    if (id !== MARKER) return;
    const [time, duration, definition, scope, subject, text] = [
      c.bigC64(),
      c.c64(),
      c.c32(),
      c.u8(),
      readLocationId(c),
      c.text(),
    ];
    const location = scope === LOCATION_SCOPE ? (locations.get(subject) ?? NONE) : NONE;
    markers.push({
      time: Number(time - origin),
      duration: Math.max(0, duration),
      category: categories.get(definition) ?? '',
      text,
      location,
    });
  };
  chunks.readDefinitions(path, visit, report);
  return markers.sort((a, b) => a.time - b.time);
}
