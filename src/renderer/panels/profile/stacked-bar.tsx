import { formatSeconds } from '../../../shared/text/format';
import type { LegendEntry } from '../../ui/chart-export';
import { Name, Swatch } from '../../ui/controls';
import './profile.css';

/** Seconds side by side in a table's cell. `full` of them fill it. */
export function StackedBar({ seconds, keys, full }: { seconds: ArrayLike<number>; keys: LegendEntry[]; full: number }) {
  return (
    <span className="stacked-bar">
      {keys.map(
        ({ label, colour }, at) =>
          seconds[at] > 0 && (
            <i
              key={at}
              title={`${label}: ${formatSeconds(seconds[at])}`}
              style={{ width: `${(100 * seconds[at]) / full}%`, background: colour }}
            />
          ),
      )}
    </span>
  );
}

export function SeriesKey({ keys }: { keys: LegendEntry[] }) {
  return (
    <div className="legend series-key">
      {keys.map(({ label, colour }, at) => (
        <span key={at}>
          <Swatch colour={colour} />
          <Name>{label}</Name>
        </span>
      ))}
    </div>
  );
}
