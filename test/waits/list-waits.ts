import { expect } from 'vitest';
import { locationOfRow } from '../../src/shared/analysis/matching/rows';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitTotalsLayer } from '../../src/shared/analysis/waits/totals-layer';
import { waitPatterns } from '../../src/shared/analysis/waits/waits';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';

export const analyse = (trace) => new Analysis(trace, { clockCorrection: false });

/** Each wait as "1: lateSender 1-4 by 0", with its location and the one that it waited for. Parts must not matter. */
export function listWaits(trace) {
  const [whole, inParts] = [1, 3].map((parts) =>
    describeWaits(new Analysis(trace, { clockCorrection: false }, parts).layer(waitsLayer)),
  );
  expect(inParts).toEqual(whole);
  return whole;
}

function describeWaits(waits) {
  return Array.from(
    { length: waits.length },
    (_, row) =>
      `${locationOfRow(waits, row)}: ${waitPatterns[waits.pattern.get(row)]} ${waits.start.get(row)}-${waits.end.get(row)} by ${waits.causeLocation.get(row)}`,
  );
}

export const totalsOf = (trace) => analyse(trace).layer(waitTotalsLayer);
