import { mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { inScratchFolder } from '../test/support/open-trace';
import { skewClocks } from '../test/support/skew-clocks';
import { bytesIn, medians, timeCommand, timeProgram, timeReference } from './support/measure';
import { gigabytes, perEvent, print, ratio, seconds } from './support/print';
import { chosenWorkloads, withWorkload } from './support/workloads';

function checkAnswers(report, truth) {
  const tolerance = 1e-9 * Math.max(1, truth.events / 1e6);
  const { lateSender, waitAtNxN, waitAtFinalize } = report.waits;
  const computeOnCriticalPath = report.criticalPath.regions.find(({ name }) => name === 'compute').inclusive;
  const found = { duration: report.trace.seconds, lateSender, waitAtNxN, waitAtFinalize, computeOnCriticalPath };
  for (const [name, value] of Object.entries(found))
    expect(Math.abs(value - truth.seconds[name]), name).toBeLessThanOrEqual(tolerance);
  expect(report.trace).toMatchObject({ events: truth.events, messages: truth.messages });
  expect(report.waves.map(({ originRank }) => originRank)).toEqual(truth.delays.map(({ rank }) => rank));
}

const PARALLEL_JOBS = /^(indexBlock|computePart|summariseDraft)$/;

/** All other jobs, and the time in which none ran, as a share of the time of all jobs. The engine logs them. */
function serialShare({ log, seconds }) {
  const jobs = [...log.matchAll(/job (\{.*\})/g)].map(([, text]) => JSON.parse(text)).sort((a, b) => a.start - b.start);
  let [serial, parallel, covered] = [0, 0, 0];
  for (const { name, start, end } of jobs) {
    if (PARALLEL_JOBS.test(name)) parallel += end - start;
    else serial += end - start;
    serial += Math.max(0, start - covered);
    covered = Math.max(covered, end);
  }
  serial += 1000 * seconds - covered;
  return serial / (serial + parallel);
}

for (const name of chosenWorkloads) {
  test(`commands on ${name}`, () =>
    withWorkload(name, async ({ anchor, truth }) => {
      const m = await medians(() =>
        inScratchFolder(async (folder) => {
          const reference = await timeReference(anchor);
          const node = await timeProgram(process.execPath, ['-e', '0']);
          const index = await inScratchFolder(async (output) => ({
            ...(await timeCommand(['index', anchor, '-o', join(output, 'index')], folder)),
            bytes: bytesIn(output),
          }));
          const first = await timeCommand(['analyze', anchor, '--json'], folder, { NODE_DEBUG: 'idlewave' });
          const again = await timeCommand(['analyze', anchor, '--json'], folder);
          const profile = await inScratchFolder((cache) => timeCommand(['profile', anchor, '--json'], cache));
          checkAnswers(JSON.parse(first.output), truth);
          expect(again.output).toBe(first.output);
          return {
            reference,
            node: node.seconds,
            index: index.seconds,
            indexBytes: index.bytes,
            profile: profile.seconds,
            analyze: first.seconds,
            memory: first.memory,
            serial: serialShare(first),
            again: again.seconds,
            cacheBytes: bytesIn(join(folder, 'cache')),
          };
        }),
      );
      const beside = (value) => (name === 'small' ? ratio(value, m.node, '× node -e 0') : ratio(value, m.reference));
      print(`Commands on ${name}: ${truth.events.toLocaleString('en-US')} events, R = ${seconds(m.reference)}`, {
        index: `${beside(m.index)}, ${perEvent(m.indexBytes, truth.events)}`,
        profile: beside(m.profile),
        analyze: `${beside(m.analyze)}, peak ${gigabytes(m.memory)}, cache ${perEvent(m.cacheBytes, truth.events)}`,
        'its work that only one thread can do': `${(100 * m.serial).toFixed(1)}%`,
        'analyze again': beside(m.again),
      });
    }));
}

/** No estimate is exact, so these answers have bounds. */
function checkSkewedAnswers(report, truth, ahead) {
  const errors = ahead.map((seconds, rank) => seconds + report.clockOffsets[rank]);
  expect(Math.max(...errors) - Math.min(...errors)).toBeLessThan(100e-6);
  expect(report.clocks).toContain('None runs backwards now.');
  for (const name of ['lateSender', 'waitAtNxN'])
    expect(Math.abs(report.waits[name] / truth.seconds[name] - 1), name).toBeLessThan(0.05);
  expect(report.trace).toMatchObject({ events: truth.events, messages: truth.messages });
  expect(report.waves.map(({ originRank }) => originRank)).toEqual(truth.delays.map(({ rank }) => rank));
}

for (const name of chosenWorkloads.filter((name) => name === 'large' || name === 'huge')) {
  test(`analyze on ${name} with skewed clocks`, () =>
    withWorkload(name, async ({ anchor, truth }) => {
      // Beside the original, whose files it links to.
      const skewed = mkdtempSync(`${dirname(anchor)}-skewed-`);
      try {
        const ahead = skewClocks(dirname(anchor), skewed);
        const m = await medians(() =>
          inScratchFolder(async (folder) => {
            const reference = await timeReference(anchor);
            const {
              output,
              log: _,
              ...measured
            } = await timeCommand(['analyze', join(skewed, 'traces.otf2'), '--json'], folder);
            checkSkewedAnswers(JSON.parse(output), truth, ahead);
            return { reference, ...measured };
          }),
        );
        print(`Skewed clocks on ${name}: R = ${seconds(m.reference)}`, {
          analyze: `${ratio(m.seconds, m.reference)}, peak ${gigabytes(m.memory)}`,
        });
      } finally {
        rmSync(skewed, { recursive: true, force: true });
      }
    }));
}
