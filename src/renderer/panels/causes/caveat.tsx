import { TriangleAlert } from 'lucide-react';
import { useScope } from '../../ui/use-trace';
import type { PanelProps } from '../panel';

/** Says that the trace hides some waiting. The reason is too long for a panel's bar, so it is the tooltip. */
export function Caveat({ reason }: { reason: string | null }) {
  return (
    reason && (
      <span className="row warning" title={reason}>
        <TriangleAlert size={13} /> Some waiting is not recorded
      </span>
    )
  );
}

/** Causes lead from rank to rank, so they cannot be found among only some. */
export function IgnoredFilter({ session }: PanelProps) {
  return useScope(session).ranks && <span className="muted">All ranks count here, also those that are hidden.</span>;
}
