const rows = [0, 1, 2, 3, 4];

/** Five ranks, and a wave of waiting that spreads from the middle one. */
export function Logo({ size }: { size: number }) {
  return (
    <svg className="logo" width={size} height={size} viewBox="0 0 19 19" role="img" aria-label="idlewave">
      {rows.map((row) => (
        <g key={row} transform={`translate(0 ${row * 4})`}>
          <rect width={19} height={3} rx={1} fill="var(--series-1)" opacity={0.4} />
          <rect x={3 + Math.abs(row - 2) * 3.5} width={6.5} height={3} rx={1} fill="var(--series-2)" />
        </g>
      ))}
    </svg>
  );
}
