import { createStore } from 'zustand';
import { extentOf } from '../../shared/index/manifest';
import type { TraceEvent } from '../../shared/protocol';
import { rowLayouter } from '../../shared/scene/rows';
import { defaultView } from '../../shared/scene/view';
import type { Host } from '../host/host';
import { reveal } from './navigation';
import type { Session, SessionState } from './session';

export function openSession(host: Host, path: string): Session {
  performance.mark('idlewave:open');
  const handle = crypto.randomUUID();
  const store = createStore<SessionState>(() => ({
    status: { phase: 'indexing', fraction: 0 },
    identity: null,
    definitions: null,
    extent: null,
    bounds: null,
    view: defaultView,
    history: { back: [], forward: [] },
    plot: { width: 0, height: 0 },
    depths: {},
    selection: null,
    trail: null,
    cursor: null,
    warning: null,
  }));
  const fail = (message: string) => store.setState({ status: { phase: 'failed', message } });
  const onEvent = (event: TraceEvent) => {
    if (event.type === 'progress') store.setState({ status: { phase: 'indexing', fraction: event.fraction } });
    if (event.type === 'failed') fail(event.message);
    if (event.type !== 'indexed') return;
    const extent = extentOf(event.manifest.blocks);
    store.setState({ status: { phase: 'ready' }, definitions: event.manifest.definitions, extent });
    if (store.getState().view.range === defaultView.range) session.changeView({ range: extent.main });
  };
  const unsubscribe = host.onTraceEvent((from, event) => from === handle && onEvent(event));
  const opened = host.engine.open(handle, path);
  opened.then(
    (identity) => store.setState({ identity }),
    (error: Error) => fail(error.message),
  );
  const layOut = rowLayouter();
  const session: Session = {
    path,
    store,
    async query(name, parameters, signal) {
      await opened;
      signal?.throwIfAborted();
      const ticket = crypto.randomUUID();
      signal?.addEventListener('abort', () => host.engine.cancel(ticket));
      return host.engine.query(handle, name, parameters, store.getState().view.analysis, ticket);
    },
    layout() {
      const { definitions, view, depths, plot } = store.getState();
      return definitions && layOut(definitions, view, depths, plot.height);
    },
    changeView: (change) => store.setState(({ view }) => ({ view: { ...view, ...change } })),
    reveal: (target) => reveal(session, target),
    close() {
      unsubscribe();
      host.engine.close(handle);
    },
  };
  return session;
}
