import { InputError } from '../../base/input-error';
import { type Definitions, emptyDefinitions, type LocationIndex, type RegionIndex } from '../../trace/definitions';
import { addDefect, type Defects } from '../../trace/health';
import { UNDEFINED_REGION } from '../../trace/regions';
import { baseName, type Files, type PreparedTrace, readHead } from '../format';
import { type Anchor, parseAnchor } from './anchor';
import { archiveBase } from './archive';
import { CHUNK_HEADER_BYTES, ChunkReader, type DefectReporter, LITTLE_ENDIAN } from './chunks';
import { Cursor } from './cursor';
import { EventId } from './event-ids';
import { type GlobalDefinitions, readGlobalDefinitions } from './global-definitions';
import { LocalDefinitions } from './local-definitions';
import { readMarkers } from './markers';
import { type CommunicatorIds, resolveCommunicators } from './resolve-communicators';
import { type LocationId, resolveLocations } from './resolve-locations';
import { resolveRegions } from './resolve-regions';
import { resolveValues, type ValueIds } from './resolve-values';

/** What reading events needs: where the files are, and what their ids stand for. */
export interface Otf2Plan extends CommunicatorIds, ValueIds {
  base: string;
  anchor: Anchor;
  origin: bigint;
  /** In the order of their indexes. */
  locations: Map<LocationId, LocationIndex>;
  regions: Map<number, RegionIndex>;
  contexts: GlobalDefinitions['contexts'];
  /** Stands for any region that events use but the file does not define. */
  undefinedRegion: RegionIndex;
  /** Stands for a whole program that has no region of its own name. */
  programRegion: RegionIndex;
}

/** Beyond this many ticks from the declared start, a trace's own first event is a better origin. */
const FARTHEST_START = 2n ** 48n;

/** A location's first timestamp on the common clock, near enough to serve as an origin. */
function firstTime(files: Files, chunks: ChunkReader, path: string): bigint | null {
  const cursor = new Cursor(readHead(files, `${path}.evt`, CHUNK_HEADER_BYTES + 9));
  if (cursor.bytes.length < CHUNK_HEADER_BYTES + 9 || cursor.bytes[CHUNK_HEADER_BYTES] !== EventId.timestamp)
    return null;
  cursor.littleEndian = cursor.bytes[1] === LITTLE_ENDIAN;
  cursor.at = CHUNK_HEADER_BYTES + 1;
  return cursor.bigX64() + (new LocalDefinitions(chunks, `${path}.def`, () => {}).offsets[0]?.offset ?? 0n);
}

function chooseOrigin(all: GlobalDefinitions, definitions: Definitions, first: bigint | null): bigint {
  const { clock } = all;
  if (!clock || (first !== null && (first > clock.offset + FARTHEST_START || first < clock.offset - FARTHEST_START)))
    return first ?? 0n;
  if (clock.length > 0 && clock.length < 2 ** 51) definitions.expectedRange = { from: 0, to: clock.length };
  return clock.offset;
}

export function prepareArchive(anchorPath: string, files: Files): PreparedTrace<Otf2Plan> {
  const base = archiveBase(anchorPath);
  const anchor = parseAnchor(readHead(files, anchorPath, 1 << 20), anchorPath);
  const defects: Defects = {};
  const report: DefectReporter = (kind, where) => addDefect(defects, kind, where);
  const chunks = new ChunkReader(files, anchor.definitionChunkBytes);
  const all = readGlobalDefinitions(chunks, `${base}.def`, report);
  if (all.locations.size === 0)
    throw new InputError(
      `The definitions in ${base}.def list no process or thread, so the file is empty or damaged; copy it again.`,
    );

  const hasResolution = all.clock !== null && all.clock.ticksPerSecond > 0;
  if (!hasResolution) report('undefinedReference', 'the resolution of the clock, which is taken to be a nanosecond');
  const definitions = emptyDefinitions('OTF2', hasResolution && all.clock ? all.clock.ticksPerSecond : 1e9);
  definitions.creator = anchor.creator;
  const locations = resolveLocations(all, definitions);
  const paths = [...locations.keys()].map((id) => `${base}/${id}`);
  const sizes = paths.map((path) => files.status(`${path}.evt`)?.size);
  if (sizes.every((size) => size === undefined))
    throw new InputError(`The folder ${base} is missing all its event (.evt) files; copy the whole archive.`);

  // Score-P's events mean nothing without these files. Other writers may do without, but then for all locations.
  const recorded = paths.filter((_, location) => (sizes[location] ?? 0) > CHUNK_HEADER_BYTES + 2);
  const bare = recorded.filter((path) => !files.status(`${path}.def`));
  if (bare.length < recorded.length || anchor.creator.startsWith('Score-P'))
    for (const path of bare) report('missingDefinitions', `${baseName(path)}.def`);

  const [sample] = recorded;
  const origin = chooseOrigin(all, definitions, sample ? firstTime(files, chunks, sample) : null);
  definitions.markers = readMarkers(chunks, `${base}.marker`, origin, locations, report);
  const addRegion = (name: string) => definitions.regions.push({ name, paradigm: 'user', role: 'function' }) - 1;
  const plan: Otf2Plan = {
    base,
    anchor,
    origin,
    locations,
    regions: resolveRegions(all, definitions.regions),
    undefinedRegion: addRegion(UNDEFINED_REGION),
    programRegion: addRegion('(program)'),
    contexts: all.contexts,
    ...resolveCommunicators(all, definitions, locations),
    ...resolveValues(all, definitions),
  };
  return { definitions, defects, sourceBytes: sizes.map((size) => size ?? 0), plan };
}
