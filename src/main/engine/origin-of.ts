import { createHash } from 'node:crypto';
import { matching } from '../../shared/analysis/matching/matched-layer';
import { defaultOptions } from '../../shared/analysis/options';
import { type Cut, pathWithCut } from '../../shared/convert/cut';
import { unpackedSize } from '../../shared/formats/format';
import type { TraceIdentity, TraceListener } from '../../shared/rpc/protocol';
import { formatSeconds } from '../../shared/text/format';
import { formatRanks } from '../../shared/trace/rank-numbers';
import { diskFiles } from '../disk/disk-files';
import type { MatchedTrace } from './convert-jobs';
import { type IndexRequest, indexSource } from './indexing';
import { readKernelPatterns } from './kernel-patterns-file';
import { isUnchanged, type Located, locate } from './locate';
import type { OpenTrace } from './open-trace';
import type { Origin } from './origin';
import { splitPath } from './split-path';
import type { Threads } from './threads';

type Opener = (path: string, onEvent: TraceListener) => Promise<OpenTrace>;

/** A source this small is done before a thread could have started. */
const SMALL_BYTES = 24 << 20;

/** An estimate, which takes the first file to stand for all. */
function unpackedBytesOf({ source: { files }, bytes }: Located): number {
  const packed = diskFiles.status(files[0])?.size;
  return packed ? (bytes * unpackedSize(diskFiles, files[0])) / packed : bytes;
}

/** Opens a trace for as long as `use` takes. */
export async function withMatchedTrace<Result>(
  open: Opener,
  path: string,
  emit: TraceListener,
  signal: AbortSignal | undefined,
  use: (trace: MatchedTrace, inline: boolean) => Promise<Result>,
): Promise<Result> {
  const trace = await open(path, (event) => (event.type === 'progress' || event.type === 'warning') && emit(event));
  signal?.addEventListener('abort', trace.close);
  try {
    const { layers, jobs } = trace.loaded;
    return await trace.loaded.withIndex(async (index) =>
      use({ subject: await layers.subjectFor(matching, index, defaultOptions) }, jobs.inline),
    );
  } finally {
    signal?.removeEventListener('abort', trace.close);
    await trace.close();
  }
}

function identityOfCut({ id, path, name }: TraceIdentity, cut: Cut): TraceIdentity {
  const times =
    cut.from || cut.to ? `${formatSeconds(cut.from ?? 0)} to ${cut.to ? formatSeconds(cut.to) : 'the end'}` : null;
  const ranks = cut.ranks ? `ranks ${formatRanks(cut.ranks)}` : null;
  return {
    id: createHash('sha1').update(pathWithCut(id, cut)).digest('hex').slice(0, id.length),
    path: pathWithCut(path, cut),
    name: `${name} (${[times, ranks].filter(Boolean).join(', ') || 'all'})`,
  };
}

export function originOf(
  given: string,
  { buildId, kernelPatternsFile }: { buildId: string; kernelPatternsFile?: string },
  threads: Threads,
  open: Opener,
): Origin {
  const { path, cut } = splitPath(given);
  const kernelPatterns = readKernelPatterns(kernelPatternsFile);
  // Other patterns give another index.
  const located = locate(
    path,
    buildId + kernelPatterns.map(({ operation, library }) => `\n${operation} ${library}`).join(''),
  );
  const { identity, format } = located;
  const isSmall = format !== null && unpackedBytesOf(located) < SMALL_BYTES;
  const origin = { identity, isSmall, indexFolder: null, isUnchanged: () => isUnchanged(located) };
  if (cut) {
    // Only the whole trace tells which messages cross the edges.
    const build = ({ folder, emit, signal }: IndexRequest) =>
      withMatchedTrace(open, path, emit, signal, (whole, inline) =>
        threads.run('indexExcerpt', { ...whole, cut, folder: folder.path }, { inline, signal }),
      );
    return { ...origin, identity: identityOfCut(identity, cut), build };
  }
  if (format === null) return { ...origin, indexFolder: located.source.path };
  return {
    ...origin,
    build: (request) => indexSource(threads, { format, source: { ...located.source, kernelPatterns } }, request),
  };
}
