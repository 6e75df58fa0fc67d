import { z } from 'zod';
import { panelStatesOf } from '../../workspace/kept-state';
import { memoryOf } from '../../workspace/trace-memory';
import { type Pair, pages } from './comparison';

const settings = z.object({
  alignment: z.union([
    z.object({ by: z.enum(['start', 'hand']) }),
    z.object({ by: z.literal('marker'), marker: z.string() }),
    z.object({ by: z.literal('iteration'), iteration: z.number() }),
  ]),
  offset: z.number().nullable(),
  page: z.enum(pages),
  showsDifference: z.boolean(),
});

const kept = new WeakMap<Pair, Promise<void>>();

async function restoreAndKeep({ sessions, store }: Pair): Promise<void> {
  // They are stored with A, under the name of B.
  const [, keyOfB] = await Promise.all(sessions.map((session) => memoryOf(session).key));
  const [states, name] = [panelStatesOf(sessions[0]), `comparison.with ${keyOfB}`];
  const stored = settings.safeParse(states.store.getState()[name]).data;
  if (stored && store.getState() === store.getInitialState()) store.setState(stored);
  store.subscribe((now, before) => {
    if (settings.keyof().options.some((key) => now[key] !== before[key])) states.set(name, settings.parse(now));
  });
}

/** Brings back how these two runs were last aligned and shown, and saves each change. */
export function keepSettings(pair: Pair): Promise<void> {
  const keeping = kept.get(pair) ?? restoreAndKeep(pair);
  kept.set(pair, keeping);
  return keeping;
}
