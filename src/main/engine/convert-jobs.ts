import { matching } from '../../shared/analysis/matching/matched-layer';
import type { Cut } from '../../shared/convert/cut';
import { excerptOf } from '../../shared/convert/excerpt';
import { ArchiveWriter, type WrittenEvents } from '../../shared/convert/otf2/write-otf2';
import { filesNamedIn } from '../../shared/convert/otf2/write-record';
import { playback } from '../../shared/convert/playback';
import { markersWithWarnings } from '../../shared/convert/warning-markers';
import { writeChrome } from '../../shared/convert/write-chrome';
import { INDEX_VERSION, type Manifest, planBlocks } from '../../shared/index/manifest';
import { writeBlock } from '../../shared/index/write-block';
import { mergeDefects } from '../../shared/trace/health';
import { outputTo } from '../disk/write-atomically';
import { writeCheckedFile } from './checked-file';
import { blockPath } from './index-folder';
import { inputFor, type Subject } from './subject';

/** A trace on its recorded clocks, with its messages matched. */
export interface MatchedTrace {
  subject: Subject;
}

export function indexExcerpt({ subject, cut, folder }: MatchedTrace & { cut: Cut; folder: string }): Manifest {
  const { trace, matched } = inputFor(matching, subject);
  const excerpt = excerptOf(trace, matched, cut);
  const { definitions } = excerpt;
  const plans = planBlocks(new Uint8Array(definitions.locations.length));
  const source = playback(trace, matched, excerpt);
  const blocks = plans.map((plan, block) =>
    writeCheckedFile(blockPath(folder, block), (store) => writeBlock(definitions, plan, source, store)),
  );
  // The events of a part are played back well formed, so its blocks would hide what was wrong with the whole.
  const defects = mergeDefects([trace.manifest.defects, ...trace.manifest.blocks.map((block) => block.defects)]);
  return { version: INDEX_VERSION, definitions, defects, plans, blocks };
}

export interface ExportJob extends MatchedTrace {
  folder: string;
  name: string;
}

export function exportChrome({ subject, folder, name }: ExportJob): void {
  const { trace, matched } = inputFor(matching, subject);
  writeChrome(outputTo(folder)(name), trace, matched);
}

function archiveOf({ subject, folder, name }: ExportJob): ArchiveWriter {
  const { trace, matched } = inputFor(matching, subject);
  const definitions = { ...trace.definitions, markers: markersWithWarnings(trace) };
  return new ArchiveWriter(outputTo(folder), name, definitions, trace.extent.whole.from, filesNamedIn(matched.records));
}

function* takeTurns(taken: Int32Array, count: number): Generator<number> {
  for (let next = Atomics.add(taken, 0, 1); next < count; next = Atomics.add(taken, 0, 1)) yield next;
}

/** `taken` counts the locations that some thread has begun, in shared memory. */
export function exportEvents({ taken, ...job }: ExportJob & { taken: Int32Array }): WrittenEvents {
  const { trace, matched } = inputFor(matching, job.subject);
  const { length } = trace.definitions.locations;
  const source = playback(trace, matched, excerptOf(trace, matched, {}));
  try {
    return archiveOf(job).writeEvents(source, takeTurns(taken, length));
  } finally {
    // After a failure, the other threads need not go on.
    Atomics.store(taken, 0, length);
  }
}

export function exportDefinitions({ written, ...job }: ExportJob & { written: WrittenEvents[] }): void {
  archiveOf(job).finish(written);
}
