import type { MadeRun } from '../../shared/rpc/made-run';
import type { TraceListener } from '../../shared/rpc/protocol';
import { type Handle, TRACE_CLOSED, type TraceService, type ViewerService } from '../../shared/rpc/protocol';
import type { TaskName, TaskParameters, TaskResult } from '../../shared/rpc/tasks';
import type { RunOrder } from './make-run';
import type { OpenTrace, TraceWithOptions } from './open-trace';
import type { RunStore } from './run-store';

export type OpenTraces = Map<Handle, Promise<OpenTrace>>;

/** The part of the engine that a viewer may use. */
interface ViewedEngine {
  runs: RunStore;
  openToView(path: string, onEvent: TraceListener): Promise<OpenTrace>;
  task<Name extends TaskName>(
    name: Name,
    traces: TraceWithOptions[],
    parameters: TaskParameters<Name>,
    signal?: AbortSignal,
  ): Promise<TaskResult<Name>>;
  makeRun(order: RunOrder, target: undefined, signal?: AbortSignal): Promise<MadeRun>;
}

/** Serves one viewer. All that it opened or asked for ends with `dispose`. `ofAll` has the traces of every viewer. */
export function connectViewer(
  engine: ViewedEngine,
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
      const trace = engine.openToView(path, (event) => viewer.onTraceEvent(handle, event));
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
    answersToDraw: (handle, name, questions, options) =>
      borrowing(handle, (trace) => {
        const reference = questions[0]?.reference;
        if (!reference) return trace.answersToDraw(name, questions, options);
        return borrowing(reference.handle, (other) =>
          trace.answersToDraw(name, questions, options, { trace: other, options: reference.options }),
        );
      }),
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
