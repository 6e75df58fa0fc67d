import { locationOfRow } from '../../src/shared/analysis/matching/rows';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitTotalsLayer } from '../../src/shared/analysis/waits/totals-layer';
import { waitPatterns } from '../../src/shared/analysis/waits/waits';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';

export const analyse = (trace) => new Analysis(trace, { clockCorrection: false });

/** Each wait as "1: lateSender 1-4 by 0", with its location and the one that it waited for. */
export function listWaits(trace) {
  const waits = analyse(trace).layer(waitsLayer);
  return Array.from(
    { length: waits.length },
    (_, row) =>
      `${locationOfRow(waits, row)}: ${waitPatterns[waits.pattern.get(row)]} ${waits.start.get(row)}-${waits.end.get(row)} by ${waits.causeLocation.get(row)}`,
  );
}

export const totalsOf = (trace) => analyse(trace).layer(waitTotalsLayer);
