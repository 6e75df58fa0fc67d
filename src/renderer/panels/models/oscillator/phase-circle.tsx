import type { Source } from './charts';

/** Each source has its own ring, the first outermost. */
const RADII = [82, 62];

/** It turns with an undisturbed rank, which stays at the top. Ranks that lead move clockwise. */
export function PhaseCircle({ sources, frame }: { sources: Source[]; frame: number }) {
  return (
    <svg className="phase-circle" viewBox="-100 -100 200 200" role="img" aria-label="Phase circle">
      {sources.map(({ label, colour, recording: { shownRanks, leads, series } }, ring) => (
        <g key={label} fill={colour}>
          <circle r={RADII[ring]} fill="none" stroke="var(--border-strong)" />
          {Array.from(shownRanks, (rank, index) => {
            const lead = leads[frame * shownRanks.length + index];
            const [x, y] = [RADII[ring] * Math.sin(lead), -RADII[ring] * Math.cos(lead)];
            return (
              <circle key={rank} cx={x} cy={y} r={shownRanks.length > 64 ? 3 : 5.5} fillOpacity={0.65}>
                <title>{`${label}, rank ${rank}: ${lead.toFixed(2)} rad`}</title>
              </circle>
            );
          })}
          <text y={16 * ring - 8 * sources.length + 12} textAnchor="middle">
            {sources.length > 1 ? label : 'Order'} {series.order[frame].toFixed(3)}
          </text>
        </g>
      ))}
    </svg>
  );
}
