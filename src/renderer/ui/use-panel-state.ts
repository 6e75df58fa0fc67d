import { createContext, use, useState } from 'react';
import { createStore, useStore } from 'zustand';
import type { PanelStateValues } from '../../shared/user-data/documents';

/** The settings of all panels for one trace, or for the window. */
export class PanelStates {
  readonly store = createStore<PanelStateValues>(() => ({}));

  constructor(private readonly save: (change: PanelStateValues) => void = () => {}) {}

  /** What was chosen while the stored ones were on their way stays. */
  load(stored: PanelStateValues): void {
    this.store.setState((chosen) => ({ ...stored, ...chosen }));
  }

  set(name: string, value: unknown): void {
    this.store.setState({ [name]: value ?? null });
    this.save({ [name]: value ?? null });
  }

  reset(panel: string): void {
    for (const name of Object.keys(this.store.getState())) if (name.startsWith(`${panel}.`)) this.set(name, null);
  }
}

/** The dock says which panel a component lies in. */
export const PanelPlace = createContext<{ states: PanelStates; panel: string } | null>(null);

const typeOf = (value: unknown) => (Array.isArray(value) ? 'array' : typeof value);

/**
 * Like `useState`, for a setting of a panel. It outlives a covering tab and a restart, for each trace; that of a
 * standalone panel holds for the window. The value must be plain JSON, and null or undefined means `initial`.
 *
 * A stored value may be another release's. It is used if it has the type of `initial`, and if `accepted` lists or
 * passes it.
 */
export function usePanelState<Value>(
  name: string,
  initial: Value,
  accepted?: readonly NoInfer<Value>[] | ((value: NoInfer<Value>) => boolean),
): [Value, (value: Value) => void] {
  // Outside the dock, as in a dialog, it lasts as long as the component.
  const [unsaved] = useState(() => ({ states: new PanelStates(), panel: '' }));
  const { states, panel } = use(PanelPlace) ?? unsaved;
  const key = `${panel}.${name}`;
  const stored = useStore(states.store, (values) => values[key] ?? null) as Value | null;
  const isUsable =
    stored !== null &&
    ((initial ?? null) === null || typeOf(stored) === typeOf(initial)) &&
    (typeof accepted === 'function' ? accepted(stored) : (accepted?.includes(stored) ?? true));
  return [isUsable ? stored : initial, (value) => states.set(key, value)];
}
