import { correctedTime, rawTime } from '../../shared/trace/clock-map';
import type { Selection } from '../../shared/view/view';
import type { Session } from './session';

/**
 * A selected call is named by a time, which holds for one set of clocks. When they are switched, this names the same
 * call on the others. Waves are found anew, so a selected one is let go.
 */
export function keepSelectionAcrossClocks({ store, query }: Session): void {
  /** The call that waits for the clock map, and whether its time is a corrected one. */
  let pending: { call: Selection & { kind: 'call' }; isCorrected: boolean } | null = null;
  store.subscribe(async ({ view, selection }, before) => {
    const wasCorrected = before.view.analysis.clockCorrection;
    if (view.analysis.clockCorrection === wasCorrected || selection !== before.selection) return;
    if (selection?.kind === 'call') pending = { call: selection, isCorrected: wasCorrected };
    if (selection?.kind === 'call' || selection?.kind === 'wave') store.setState({ selection: null });
    if (!pending) return;
    const clocks = await query('viewerClocks', {}, undefined, { clockCorrection: true }).catch(() => undefined);
    const [now, waiting] = [store.getState(), pending];
    pending = null;
    if (!waiting || clocks === undefined || now.selection) return;
    const { call, isCorrected } = waiting;
    const move = isCorrected ? rawTime : correctedTime;
    const isBack = isCorrected === now.view.analysis.clockCorrection;
    store.setState({
      selection: isBack ? call : { ...call, time: Math.round(move(clocks, call.location, call.time)) },
    });
  });
}
