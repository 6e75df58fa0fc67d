import type { Matches } from '../../shared/analysis/matching/communication';
import type { Cut } from '../../shared/convert/cut';
import { excerptOf } from '../../shared/convert/excerpt';
import { writeOtf2 } from '../../shared/convert/otf2/write-otf2';
import { playback } from '../../shared/convert/playback';
import { markersWithWarnings } from '../../shared/convert/warning-markers';
import { writeChrome } from '../../shared/convert/write-chrome';
import { INDEX_VERSION, type Manifest, planBlocks } from '../../shared/index/manifest';
import { writeBlock } from '../../shared/index/write-block';
import { mergeDefects } from '../../shared/trace/health';
import { outputTo } from '../disk/write-atomically';
import { writeCheckedFile } from './checked-file';
import { blockPath } from './index-folder';
import { traceOf, type WholeIndex } from './whole-index';

/** A trace on its recorded clocks, with its messages matched. */
export interface MatchedTrace {
  index: WholeIndex;
  matched: Matches;
}

export function indexExcerpt({ index, matched, cut, folder }: MatchedTrace & { cut: Cut; folder: string }): Manifest {
  const trace = traceOf(index);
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

export function exportTrace({
  index,
  matched,
  format,
  folder,
  name,
}: MatchedTrace & { format: 'otf2' | 'json'; folder: string; name: string }): void {
  const trace = traceOf(index);
  const output = outputTo(folder);
  if (format === 'json') writeChrome(output(name), trace, matched);
  else
    writeOtf2(
      output,
      name,
      { ...trace.definitions, markers: markersWithWarnings(trace) },
      trace.extent.whole.from,
      playback(trace, matched, excerptOf(trace, matched, {})),
    );
}
