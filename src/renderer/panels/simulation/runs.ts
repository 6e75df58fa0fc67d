import { create } from 'zustand';
import { type MadeRun, RUNS_FOLDER } from '../../../shared/rpc/made-run';
import { whyTooLarge } from '../../../shared/simulation/replay/limits';
import type { Scenario } from '../../../shared/simulation/replay/scenario';
import type { SkeletonRequest } from '../../../shared/simulation/skeleton/runs';
import { host, notify } from '../../store/app-store';
import type { Session } from '../../store/session';
import { nameOf, openTab, pathOf } from '../../workspace/tabs';

/** The ticket of the run that is being made. There is one at a time. */
export const useMaking = create<{ ticket: string | null }>(() => ({ ticket: null }));

export function cancelRun(): void {
  const { ticket } = useMaking.getState();
  useMaking.setState({ ticket: null });
  // If the engine is gone, so is the run.
  if (ticket) host.engine.cancel(ticket).catch(() => {});
}

async function makeAndOpen(beside: Session | null, make: (ticket: string) => Promise<MadeRun>): Promise<void> {
  cancelRun();
  const ticket = crypto.randomUUID();
  const isWanted = () => useMaking.getState().ticket === ticket;
  const others = beside ? [pathOf(beside)] : [];
  useMaking.setState({ ticket });
  try {
    const { path, warnings } = await make(ticket);
    if (!isWanted()) return;
    openTab([...others, path]);
    for (const warning of warnings) notify(warning);
  } catch (error) {
    if (isWanted()) throw error;
  } finally {
    if (isWanted()) useMaking.setState({ ticket: null });
  }
}

export function openSimulation(request: SkeletonRequest, beside: Session | null): Promise<void> {
  return makeAndOpen(beside, (ticket) => host.engine.simulate(request, ticket));
}

/** Replays a trace, and opens both side by side. */
export async function openReplay(session: Session, scenario: Scenario = {}): Promise<void> {
  const refusal = whyTooLarge((await session.query('info', {})).events);
  if (refusal) throw new Error(refusal);
  const { analysis } = session.store.getState().view;
  return makeAndOpen(session, (ticket) => host.engine.replay(session.handle, scenario, analysis, ticket));
}

export const isMadeRun = (session: Session) => pathOf(session).split(/[\\/]/).at(-4) === RUNS_FOLDER;

export async function saveRun(session: Session): Promise<void> {
  const bytes = await host.engine.packRun(session.handle);
  await host.saveFile(`${nameOf(session)}.zip`, new Blob([bytes as BlobPart], { type: 'application/zip' }));
}
