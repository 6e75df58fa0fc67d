import { BookmarkPlus, ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { clamp } from '../../../shared/base/numbers';
import { shortName } from '../../../shared/text/short-names';
import type { Ticks } from '../../../shared/trace/definitions';
import { runCommand } from '../../commands/commands';
import { IconButton, Swatch } from '../../ui/controls';
import type { TraceFacts } from '../../ui/use-trace';

export function Heading({ title, colour, children }: { title: string; colour?: string; children?: ReactNode }) {
  return (
    <div className="details-heading">
      {colour && <Swatch colour={colour} />}
      <h2 title={title}>{shortName(title)}</h2>
      {children}
      <IconButton icon={BookmarkPlus} label="Add a bookmark (B)" onClick={() => runCommand('add-bookmark')} />
      <IconButton icon={ScanSearch} label="Fit the selection (F)" onClick={() => runCommand('fit-selection')} />
    </div>
  );
}

/** To the tick, since the two ends of a short call agree in their first digits. */
export function formatMoment(time: Ticks, { secondsAt, definitions }: TraceFacts): string {
  const digits = clamp(Math.round(Math.log10(definitions.ticksPerSecond)), 0, 12);
  return `${secondsAt(time)
    .toFixed(digits)
    .replace(/(?<=\.(?:\d{3})+)(?=\d)/g, '\u202f')} s`;
}
