import type { LocationReader } from '../../trace/builder';
import type { Definitions, RegionIndex } from '../../trace/definitions';
import { baseName, type Files, type Format, textOf } from '../format';
import { isAnchor } from './anchor';
import { recogniseArchive } from './archive';
import { BatchDecoder } from './batch-decoder';
import { ChunkReader, type DefectReporter } from './chunks';
import { passedOver } from './event-ids';
import { EventReader } from './event-reader';
import { LocalClock } from './local-clock';
import { LocalDefinitions } from './local-definitions';
import { LocationIds, regionTable } from './location-ids';
import { type Otf2Plan, prepareArchive } from './prepare';

function readerOf(definitions: Definitions, plan: Otf2Plan, files: Files, passed: Uint8Array): LocationReader {
  const definitionChunks = new ChunkReader(files, plan.anchor.definitionChunkBytes);
  const eventChunks = new ChunkReader(files, plan.anchor.eventChunkBytes);
  const decoder = new BatchDecoder(passed);
  const locationIds = [...plan.locations.keys()];
  const globalRegions = regionTable(definitions, plan);
  let regionsByName: Map<string, RegionIndex> | undefined;
  // Score-P defines a region with the executable's name.
  const regionOfProgram = (path: string) => {
    regionsByName ??= new Map(definitions.regions.map(({ name }, region) => [name, region]));
    return regionsByName.get(path.replace(/.*\//, '')) ?? regionsByName.get(path) ?? plan.programRegion;
  };

  return (location, builder) => {
    const path = `${plan.base}/${locationIds[location]}`;
    const report: DefectReporter = (kind, where) => builder.defect(kind, where);
    const local = new LocalDefinitions(definitionChunks, `${path}.def`, report);
    const ids = new LocationIds(definitions, plan, globalRegions, local, location, builder);
    const events = new EventReader(ids, new LocalClock(local.offsets, plan.origin), builder, regionOfProgram, decoder);
    if (!eventChunks.read(`${path}.evt`, (cursor, limit) => events.readChunk(cursor, limit), report))
      report('missingFile', `${baseName(path)}.evt`);
    events.finish();
  };
}

export const otf2: Format<Otf2Plan> = {
  name: 'OTF2',
  recognise: recogniseArchive,
  isOwnOutput: (head) => isAnchor(head) && textOf(head).includes('\0idlewave\0'),
  prepare: (source, { files }) => prepareArchive(source.path, files),
  reader: (definitions, plan, files) => readerOf(definitions, plan, files, passedOver.inFull),
  skimmer: (definitions, plan, files) => readerOf(definitions, plan, files, passedOver.inSkim),
};
