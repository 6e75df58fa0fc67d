import { Button } from '../../ui/controls';
import { Spinner } from '../../ui/spinner';
import { cancelRun, useMaking } from './runs';

/** Shows that a run is being made, and offers to stop that. */
export default function Making() {
  if (!useMaking(({ ticket }) => ticket)) return null;
  return (
    <span className="row" role="status">
      <Spinner />
      <span className="muted">Simulating…</span>
      <Button onClick={cancelRun}>Cancel</Button>
    </span>
  );
}
