import { useState } from 'react';
import type { Session } from '../../store/session';

const choices = new WeakMap<Session, Map<string, unknown>>();

/** State that lasts as long as the trace is open, since a panel is unmounted whenever another tab covers it. */
export function useChoice<Value>(session: Session, name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (choices.get(session)?.get(name) as Value | undefined) ?? initial);
  const choose = (chosen: Value) => {
    choices.set(session, (choices.get(session) ?? new Map()).set(name, chosen));
    setValue(chosen);
  };
  return [value, choose];
}
