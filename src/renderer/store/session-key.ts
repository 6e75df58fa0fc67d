import type { Session } from './session';

const keys = new WeakMap<Session, number>();
let count = 0;

/** A React key, so that no component carries state from one trace to another. */
export function keyOf(session: Session): number {
  const key = keys.get(session) ?? count++;
  keys.set(session, key);
  return key;
}
