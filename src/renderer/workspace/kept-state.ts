import { useMemo } from 'react';
import type { ZodType } from 'zod';
import { useStore } from 'zustand';
import type { Session } from '../store/session';
import { PanelStates } from '../ui/use-panel-state';
import { save } from './saving';
import { memoryOf } from './trace-memory';

export const windowPanelStates = new PanelStates((change) =>
  save({ method: 'changePanelStates', parameters: [null, change] }),
);

export function panelStatesOf(session: Session | null): PanelStates {
  return session ? memoryOf(session).panelStates : windowPanelStates;
}

/**
 * As `usePanelState`, for a form that commands or several panels share. `name` is "panel.setting". Each method takes
 * the trace that the form is about, or null if it holds for the window.
 */
export function keptState<Value extends object>(name: string, schema: ZodType<Value>, initial: Value) {
  const read = (stored: unknown): Value => schema.safeParse(stored).data ?? initial;
  const get = (session: Session | null) => read(panelStatesOf(session).store.getState()[name]);
  return {
    get,
    change: (session: Session | null, change: Partial<Value>) =>
      panelStatesOf(session).set(name, { ...get(session), ...change }),
    useValue(session: Session | null): Value {
      const stored = useStore(panelStatesOf(session).store, (values) => values[name]);
      return useMemo(() => read(stored), [stored]);
    },
  };
}
