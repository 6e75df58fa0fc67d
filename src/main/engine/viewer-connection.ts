import { type Handle, TRACE_CLOSED, type TraceService, type ViewerService } from '../../shared/protocol';
import type { Engine } from './engine';
import type { OpenTrace } from './open-trace';

export type OpenTraces = Map<Handle, Promise<OpenTrace>>;

/** Serves one viewer. All that it opened or asked for ends with `dispose`. `ofAll` has the traces of every viewer. */
export function connectViewer(
  engine: Engine,
  viewer: ViewerService,
  ofAll: OpenTraces,
): TraceService & { dispose(): Promise<void> } {
  const traces: OpenTraces = new Map();
  const running = new Map<string, AbortController>();

  const traceOf = (handle: Handle) => traces.get(handle) ?? Promise.reject(new Error(TRACE_CLOSED));
  /** The viewer that opened the trace may leave at any time, and whatever fails then fails for that reason. */
  const borrowing = async <Result>(handle: Handle, use: (trace: OpenTrace) => Promise<Result>) => {
    const trace = ofAll.get(handle);
    if (!trace) throw new Error(TRACE_CLOSED);
    return trace.then(use).catch((error) => {
      throw trace === ofAll.get(handle) ? error : new Error(TRACE_CLOSED);
    });
  };
  const close = async (handle: Handle) => {
    const trace = traces.get(handle);
    traces.delete(handle);
    if (trace === ofAll.get(handle)) ofAll.delete(handle);
    await (await trace?.catch(() => null))?.close();
  };
  const cancellable = async <Result>(ticket: string | undefined, run: (signal?: AbortSignal) => Promise<Result>) => {
    if (ticket === undefined) return run();
    const controller = new AbortController();
    running.set(ticket, controller);
    return run(controller.signal).finally(() => running.delete(ticket));
  };

  return {
    async open(handle, path) {
      const previous = traces.get(handle);
      const trace = engine.open(path, (event) => viewer.onTraceEvent(handle, event));
      traces.set(handle, trace);
      ofAll.set(handle, trace);
      previous?.then(
        (opened) => opened.close(),
        () => {},
      );
      return (await trace).identity;
    },
    close,
    chunks: (handle, keys) => borrowing(handle, ({ loaded }) => loaded.chunks(keys)),
    answersToDraw: (handle, name, parameters, options) =>
      borrowing(handle, (trace) => trace.answersToDraw(name, parameters, options)),
    query: (handle, name, parameters, options, ticket) =>
      cancellable(ticket, async (signal) => (await traceOf(handle)).query(name, parameters, options, signal)),
    task: (name, subjects, parameters, ticket) =>
      cancellable(ticket, async (signal) => {
        const opened = subjects.map(async ({ handle, options }) => ({ trace: await traceOf(handle), options }));
        return engine.task(name, await Promise.all(opened), parameters, signal);
      }),
    simulate: (request, ticket) => cancellable(ticket, (signal) => engine.makeRun({ request }, undefined, signal)),
    replay: (handle, scenario, options, ticket) =>
      cancellable(ticket, async (signal) =>
        engine.makeRun({ trace: await traceOf(handle), options, scenario }, undefined, signal),
      ),
    packRun: async (handle) => engine.runs.pack((await traceOf(handle)).identity.path),
    async cancel(ticket) {
      running.get(ticket)?.abort();
    },
    async dispose() {
      for (const controller of running.values()) controller.abort();
      await Promise.all([...traces.keys()].map(close));
    },
  };
}
