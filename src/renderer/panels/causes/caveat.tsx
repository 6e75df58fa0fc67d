import { TriangleAlert } from 'lucide-react';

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
