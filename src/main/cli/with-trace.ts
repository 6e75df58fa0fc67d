import type { Manifest } from '../../shared/index/manifest';
import type { TraceEvent } from '../../shared/rpc/protocol';
import { createEngine } from '../backend/create-engine';
import type { Engine } from '../engine/engine';
import type { OpenTrace } from '../engine/open-trace';
import { beforeInterruption } from './exit';
import { tell } from './output';
import { ProgressBar } from './progress';

export interface Work {
  engine: Engine;
  /** Shows the progress of indexing. */
  onEvent(event: TraceEvent): void;
  /** Opens traces and waits for their indexes. Call it once, with all of them. */
  open(paths: string[]): Promise<OpenTrace[]>;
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

  async function open(paths: string[]): Promise<OpenTrace[]> {
    const traces: OpenTrace[] = [];
    for (const path of paths) {
      const trace = await engine.open(path, onEvent);
      await trace.indexed;
      traces.push(trace);
    }
    // Analysis may keep this thread too busy to run a handler, and there is no partial index any more.
    stopWatching();
    bar.show('Analysing');
    return traces;
  }

  try {
    return await run({ engine, onEvent, open });
  } finally {
    await cleanUp();
    stopWatching();
  }
}

export function withTrace<Result>(
  path: string,
  run: (trace: OpenTrace, manifest: Manifest) => Promise<Result>,
): Promise<Result> {
  return withEngine(async ({ open }) => {
    const [trace] = await open([path]);
    return run(trace, await trace.indexed);
  });
}
