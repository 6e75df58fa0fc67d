import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { functionProfile } from '../../src/shared/query/profile/function-profile';
import { makeOtf2, openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedFolder, sharedIsMissing } from '../support/shared-files';

const traces = join(sharedFolder, 'traces');
const anchors = sharedIsMissing
  ? []
  : readdirSync(traces, { recursive: true })
      .filter((name) => name.endsWith('.otf2'))
      .map((name) => join(traces, name));
const whole = anchors.filter((anchor) => existsSync(anchor.replace(/otf2$/, 'def')));

/** The reference reader's events, as [kind, location, time]. */
function printedEvents(anchor) {
  const text = execFileSync('otf2-print', [anchor], {
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return [...text.matchAll(/^([A-Z][A-Z_0-9]+) +(\d+) +(\d+)/gm)].map((match) => match.slice(1));
}

describe.skipIf(sharedIsMissing)('real OTF2 archives', () => {
  it.each(whole.map((anchor) => [relative(traces, dirname(anchor)), anchor]))(
    '%s agrees with otf2-print',
    async (_, anchor) => {
      const trace = await openTrace(anchor);
      const events = printedEvents(anchor);
      expect(trace.events).toBe(events.length);
      const count = (...kinds) => events.filter(([kind]) => kinds.includes(kind)).length;
      expect(trace.paged('sends').length).toBe(count('MPI_SEND', 'MPI_ISEND'));
      expect(trace.health.map(({ kind }) => kind)).not.toEqual(
        expect.arrayContaining([expect.stringMatching(/damaged|truncated|undefined|missing/)]),
      );

      // Every send is at the very tick that the reference library gives it, clock offsets included.
      const times = BigInt64Array.from(events, ([, , time]) => BigInt(time)).sort();
      const start = times[0];
      const printed = events
        .filter(([kind]) => /^MPI_I?SEND$/.test(kind))
        .map(([, , time]) => Number(BigInt(time) - start));
      const read = Array.from(trace.paged('sends').time, (time) => time - trace.extent.whole.from);
      expect(read.sort((a, b) => a - b)).toEqual(printed.sort((a, b) => a - b));
      expect(trace.extent.whole.to - trace.extent.whole.from).toBe(Number(times.at(-1) - start));
    },
  );

  it.each(['scorep-a-chain-eager', 'scorep-h-collectives', 'scorep-lammps'])(
    '%s has the profile that Scalasca gives',
    async (name) => {
      const { time } = JSON.parse(readFileSync(recorded(`${name}/scalasca.json`), 'utf8')).metrics;
      const profile = new Analysis(await openTrace(recorded(name)), { clockCorrection: false }).query(
        functionProfile,
        {},
      );
      for (const { name: region, exclusive } of profile) {
        const paths = Object.entries(time.per_callpath).filter(([path]) => `/${path}`.endsWith(`/${region}`));
        const expected = paths.reduce((sum, [, { total }]) => sum + total, 0);
        expect(exclusive, region).toBeCloseTo(expected, 7);
      }
    },
  );

  it.each([
    [publicTrace('otf2/otf2lib-1.1-bigendian-nodefs'), /missing the definitions .*be\.def/],
    [recorded('scorep-k-killed-early'), /missing its anchor .* killed/],
    [recorded('eztrace-k-killed'), /missing its anchor .* killed/],
    [recorded('eztrace-k-killed-handler/eztrace_log'), /missing its anchor .* killed/],
  ])('names what %s lacks', async (path, message) => {
    await expect(openTrace(path)).rejects.toThrow(message);
  });

  it('puts streams and counter sources under their process', async () => {
    const { definitions } = await openTrace(publicTrace('otf2/fastotf2-mi300-hip'));
    expect(definitions.processes).toHaveLength(1);
    expect(definitions.locations.slice(0, 4).map(({ kind }) => kind)).toEqual([
      'thread',
      'stream',
      'stream',
      'counters',
    ]);
  });

  it('reads generated traces to the nanosecond, through mapping tables and clock offsets', async () => {
    const { trace, truth } = await makeOtf2('--ranks 40 --iterations 700 --functions 300');
    expect(trace.events).toBe(truth.events);
    expect(trace.secondsAt(trace.extent.whole.to)).toBe(truth.seconds.duration);
    const compute = new Analysis(trace).query(functionProfile, {}).find(({ name }) => name === 'compute');
    expect(compute).toMatchObject({ calls: 40 * 700, inclusive: truth.seconds.computeInclusive });
  });
});
