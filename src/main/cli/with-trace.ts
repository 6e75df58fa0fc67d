import type { Manifest } from '../../shared/index/manifest';
import type { TraceEvent } from '../../shared/rpc/protocol';
import { createEngine } from '../backend/create-engine';
import type { Engine } from '../engine/engine';
import type { OpenTrace } from '../engine/open-trace';
import { beforeInterruption } from './exit';
import { tell } from './output';
import { ProgressBar } from './progress';
import { type TraceUse, warnOfTrace } from './warnings';

export interface Work {
  engine: Engine;
  /** Shows the progress of indexing. */
  onEvent(event: TraceEvent): void;
  /** Opens traces, waits for their indexes and warns of what is wrong with them. Call it once, with all of them. */
  open(paths: string[], use?: TraceUse): Promise<OpenTrace[]>;
}

/**
 * Lends an engine. However the work ends, no partial index stays behind. Print the result afterwards, when the
 * progress bar is gone.
 */
export async function withEngine<Result>(run: (work: Work) => Promise<Result>): Promise<Result> {
  const engine = createEngine();
  const bar = new ProgressBar();
  const cleanUp = () => {
    bar.clear();
    return engine.dispose();
  };
  const stopWatching = beforeInterruption(cleanUp);
  const onEvent = (event: TraceEvent) => {
    if (event.type === 'progress') bar.show('Reading', event.fraction);
    if (event.type === 'warning') {
      bar.clear();
      tell(event.message);
    }
  };

  async function warnOfAll(traces: OpenTrace[], paths: string[], use: TraceUse): Promise<void> {
    bar.clear();
    for (const [at, trace] of traces.entries()) await warnOfTrace(trace, use, paths.length > 1 ? paths[at] : undefined);
  }
  let warnOfAnalysis = async () => {};

  async function open(paths: string[], use: TraceUse = {}): Promise<OpenTrace[]> {
    const traces: OpenTrace[] = [];
    for (const path of paths) {
      const trace = await engine.open(path, onEvent);
      await trace.indexed;
      traces.push(trace);
    }
    // Analysis may keep this thread too busy to run a handler, and there is no partial index any more.
    stopWatching();
    await warnOfAll(traces, paths, { inReport: use.inReport });
    // The work computes most of what these need, so they wait for it.
    if (use.analysis) warnOfAnalysis = () => warnOfAll(traces, paths, use);
    bar.show('Analysing');
    return traces;
  }

  try {
    const result = await run({ engine, onEvent, open });
    await warnOfAnalysis();
    return result;
  } finally {
    await cleanUp();
    stopWatching();
  }
}

export function withTrace<Result>(
  path: string,
  run: (trace: OpenTrace, manifest: Manifest) => Promise<Result>,
  use?: TraceUse,
): Promise<Result> {
  return withEngine(async ({ open }) => {
    const [trace] = await open([path], use);
    return run(trace, await trace.indexed);
  });
}
