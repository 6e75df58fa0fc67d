import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { useStore } from 'zustand';
import type { QueryName, QueryParameters, QueryResult } from '../../shared/query/registry/queries';
import type { TaskName, TaskParameters, TaskResult } from '../../shared/rpc/tasks';
import { despiteResets } from '../host/resets';
import { host, messageOf } from '../store/app-store';
import type { Session } from '../store/session';

export interface Answer<Data> {
  /** While the next answer is on its way, this is still the last one. */
  data: Data | undefined;
  loading: boolean;
  error: string | null;
}

/** Asks whenever `key` changes, and cancels the question before. A null key asks nothing. */
export function useAnswer<Data>(key: string | null, ask: (signal: AbortSignal) => Promise<Data>): Answer<Data> {
  const [settled, setSettled] = useState<{ key: string; data?: Data; error?: string } | null>(null);
  const latestAsk = useRef(ask);
  latestAsk.current = ask;

  useEffect(() => {
    if (key === null) return setSettled(null);
    const controller = new AbortController();
    latestAsk.current(controller.signal).then(
      (data) => controller.signal.aborted || setSettled({ key, data }),
      (error) => controller.signal.aborted || setSettled({ key, error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [key]);

  if (key === null) return { data: undefined, loading: false, error: null };
  const loading = settled?.key !== key;
  return { data: settled?.data, loading, error: loading ? null : (settled.error ?? null) };
}

/** Runs a query in the engine, and again when its parameters or the analysis options change. Null asks nothing. */
export function useQuery<Name extends QueryName>(
  session: Session,
  name: Name,
  parameters: QueryParameters<Name> | null,
): Answer<QueryResult<Name>> {
  const options = useStore(session.store, (state) => state.view.analysis);
  const key = parameters === null ? null : JSON.stringify([name, parameters, options]);
  return useAnswer(key, (signal) => session.query(name, parameters as QueryParameters<Name>, signal));
}

/** Runs a task in the engine, over any number of traces, each with its own analysis options. */
export function runTask<Name extends TaskName>(
  sessions: Session[],
  name: Name,
  parameters: TaskParameters<Name>,
  signal?: AbortSignal,
): Promise<TaskResult<Name>> {
  const ticket = crypto.randomUUID();
  // If the engine is gone, so is the task.
  signal?.addEventListener('abort', () => host.engine.cancel(ticket).catch(() => {}));
  return despiteResets(host, async () => {
    signal?.throwIfAborted();
    return host.engine.task(name, tracesOf(sessions), parameters, ticket);
  });
}

function tracesOf(sessions: Session[]) {
  return sessions.map(({ handle, store }) => ({ handle, options: store.getState().view.analysis }));
}

/** As `useQuery`, for a task. It is loading until all of its traces are indexed. */
export function useTask<Name extends TaskName>(
  sessions: Session[],
  name: Name,
  parameters: TaskParameters<Name> | null,
): Answer<TaskResult<Name>> {
  const traces = useSyncExternalStore(
    (onChange) => {
      const subscriptions = sessions.map(({ store }) => store.subscribe(onChange));
      return () => {
        for (const unsubscribe of subscriptions) unsubscribe();
      };
    },
    () =>
      sessions.some(({ store }) => store.getState().status.phase === 'indexing')
        ? null
        : JSON.stringify(tracesOf(sessions)),
  );
  const key = parameters === null || traces === null ? null : JSON.stringify([name, parameters, traces]);
  const answer = useAnswer(key, (signal) => runTask(sessions, name, parameters as TaskParameters<Name>, signal));
  return parameters !== null && traces === null ? { ...answer, loading: true } : answer;
}
