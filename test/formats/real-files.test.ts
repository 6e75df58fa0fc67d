import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Engine } from '../../src/main/engine/engine';
import { exportTarget } from '../../src/main/engine/export-target';
import { timeSpent } from '../../src/shared/analysis/efficiency/useful-time';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { sumOf } from '../../src/shared/base/lists';
import { addPathTotals, EVERYTHING, emptyTotals, inclusiveByPath } from '../../src/shared/index/path-totals';
import { addProfileMetric } from '../../src/shared/index/profile-metrics';
import { holdsAnnotations } from '../../src/shared/trace/devices';
import { OperationFlag } from '../../src/shared/trace/tables';
import { inScratchFolder, openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { callsOf, defectsOf, messagesOf, openContent, profileOf, reportOf, samplesOf } from './read';

const jsonIn = (path) => JSON.parse(readFileSync(path, 'utf8'));
const namesIn = (folder, pattern) =>
  sharedIsMissing
    ? []
    : readdirSync(publicTrace(folder), { recursive: true })
        .filter((name) => pattern.test(name) && !/expected/.test(name))
        .map((name) => join(folder, name));
const expectedOf = (name) => jsonIn(publicTrace(name.replace(/\.(json|prv|trace)(\.gz)?$/, '.expected.json')));

describe.skipIf(sharedIsMissing)('real files', () => {
  it.each(namesIn('chrome', /\.json(\.gz)?$/))('%s', async (name) => {
    const { events, by_phase: phases, slice_tracks: threads } = expectedOf(name);
    const trace = await openTrace(publicTrace(name));
    expect(trace.events).toBe(events);
    const calls = sumOf([...'XBiIbnST'].map((phase) => phases[phase] ?? 0));
    const annotations = sumOf(callsOf(trace), (own, at) => (holdsAnnotations(trace.definitions, at) ? own.length : 0));
    const profiled = sumOf(profileOf(trace).map((region) => region.calls));
    expect(profiled + annotations + trace.definitions.markers.length).toBe(calls);
    const withSlices = callsOf(trace).filter(
      (own, at) => own.length > 0 && trace.definitions.locations[at].kind !== 'lane',
    );
    // That count leaves out instants, and includes the rows of PyTorch that become markers and lanes.
    if (!phases.i && !phases.I && !name.includes('kineto')) expect(withSlices).toHaveLength(threads);
    const { damagedRecord, timeRanBackwards, truncatedFile } = defectsOf(trace);
    expect([damagedRecord, timeRanBackwards, truncatedFile]).toEqual([undefined, undefined, undefined]);
  });

  it.each(namesIn('paje', /\.trace$/))('%s', async (name) => {
    const { source, counts, state_duration_by_value: durations } = expectedOf(name);
    const trace = await openTrace(publicTrace(name));
    // The file that pj_dump refuses stops in the middle of a pushed state.
    expect(defectsOf(trace)).toEqual(source.includes('FAILS') ? { unfinishedCall: 1 } : {});
    if (source.includes('FAILS')) return;
    const profile = profileOf(trace);
    // This file holds six links, all at time 0. pj_dump lists one of each type, and all six once any event is later.
    expect(trace.paged('sends').length).toBe(name.includes('fg126') ? 6 : (counts.Link ?? 0));
    expect(sumOf(profile.map(({ calls }) => calls))).toBe((counts.State ?? 0) + (counts.Event ?? 0));
    expect(samplesOf(trace).length).toBeGreaterThanOrEqual(counts.Variable ?? 0);
    const unit = trace.definitions.creator === 'StarPU' ? 1000 : 1;
    for (const [state, duration] of Object.entries(durations))
      expect(unit * profile.find((region) => region.name === state).inclusive, state).toBeCloseTo(duration, 2);
  });

  it.each(namesIn('paraver', /\.prv(\.gz)?$/))('%s', async (name) => {
    const expected = expectedOf(name);
    const trace = await openTrace(publicTrace(name));
    expect(trace.events).toBe(sumOf([1, 2, 3, 4].map((kind) => expected.records[kind] ?? 0)));
    expect(trace.definitions.locations).toHaveLength(expected.threads_seen);
    expect(defectsOf(trace).truncatedFile).toBeUndefined();
    const sends = trace.paged('sends');
    expect(sumOf(sends.bytes.slice())).toBe(expected.message_bytes);
    const running = Object.entries(expected.running_time_by_thread).sort(([a], [b]) =>
      a.localeCompare(b, 'en', { numeric: true }),
    );
    // This old tracer leaves some microseconds without a state, and calls others inside MPI calls Running.
    const expectedTicks = (ticks) => (name.includes('qsort') ? expect.closeTo(ticks, -2) : ticks);
    expect(
      timeSpent(trace, new Analysis(trace).layer(waitsLayer), EVERYTHING).threads.map(({ useful }) => useful),
    ).toEqual(running.map(([, ticks]) => expectedTicks(ticks)));
    const { efficiency, trace: info } = reportOf(trace);
    expect(info.messages).toBe(expected.records[3] ?? 0);
    expect(efficiency).toMatchObject({
      parallel: expect.closeTo(expected.parallel_efficiency, 3),
      loadBalance: expect.closeTo(expected.load_balance, 3),
      communication: expect.closeTo(expected.communication_efficiency, 3),
    });
    const ranks = /epoch_(\d+)proc/.exec(name)?.[1];
    if (!ranks) return;
    const table = readFileSync(join(dirname(publicTrace(name)), 'modelfactors.csv'), 'utf8')
      .split('\n')
      .map((line) => line.split(';'));
    for (const [row, factor] of ['parallel', 'loadBalance', 'communication'].entries())
      expect(efficiency[factor], factor).toBeCloseTo(table[row + 1][table[0].indexOf(ranks)] / 100, 6);
  });

  it('perfetto/instants-tiny', async () => {
    const trace = await openTrace(publicTrace('perfetto/instants-tiny/test.pftrace'));
    expect([trace.events, callsOf(trace).flat().length, defectsOf(trace)]).toEqual([15, 15, {}]);
  });

  it.each(namesIn('cubex', /totals\.json$/))('%s', async (name) => {
    for (const [file, expected] of Object.entries(jsonIn(publicTrace(name)).files)) {
      const trace = await openTrace(join(dirname(publicTrace(name)), file));
      const profile = profileOf(trace);
      const { locations, counters, isProfile } = trace.definitions;
      const sent = new Float64Array(trace.callTree.length);
      const metric = counters.findIndex((counter) => counter.name === 'bytes_sent');
      for (const location of locations.keys()) addProfileMetric(trace, location, metric, sent);
      expect([isProfile, locations.length, defectsOf(trace)]).toEqual([true, expected.locations, {}]);
      expect([sumOf(profile.map(({ calls }) => calls)), sumOf(sent)]).toEqual([
        expected.visits,
        expected.bytes_sent ?? 0,
      ]);
      expect(sumOf(profile.map(({ exclusive }) => exclusive)) / expected.time).toBeCloseTo(1, 6);
    }
  });

  it.each(namesIn('cubex', /(excl|incl)\.csv$/))('%s', async (name) => {
    const trace = await openTrace(dirname(publicTrace(name)));
    const rows = readFileSync(publicTrace(name), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',').map(Number));
    const summed = (values) => (name.endsWith('incl.csv') ? inclusiveByPath(trace.callTree, values) : values);
    // The table numbers call paths in its own way, and has six digits.
    const sorted = (values) => [...values].filter((value) => value > 0).sort((a, b) => a - b);
    for (const location of trace.definitions.locations.keys()) {
      const totals = emptyTotals(trace.callTree);
      addPathTotals(trace, location, EVERYTHING, totals);
      const column = (index) => rows.filter((row) => row[1] === location).map((row) => row[index]);
      expect(sorted(summed(totals.calls).subarray(1))).toEqual(sorted(column(2)));
      const seconds = sorted(summed(totals.exclusive).subarray(1)).map((ticks) => trace.seconds(ticks));
      expect(seconds).toEqual(sorted(column(3)).map((time) => expect.closeTo(time, -Math.log10(2e-5 * time + 4e-9))));
    }
  });

  it('finds no waits, path or waves in a profile', async () => {
    const { waits, criticalPath, waves } = reportOf(await openTrace(publicTrace('cubex/pycubexr-time')));
    expect([new Set(Object.values(waits)), criticalPath.seconds, waves ?? []]).toEqual([new Set([null]), null, []]);
  });

  it('reads from a profile, also gzipped, what the trace of the same run holds', async () => {
    const fromTrace = profileOf(await openTrace(recorded('scaling/p4.r1')));
    const fromProfile = profileOf(await openContent(gzipSync(readFileSync(recorded('scaling/p4.r1/profile.cubex')))));
    for (const { name, calls, exclusive } of fromTrace.slice(0, 4))
      expect(fromProfile.find((region) => region.name === name)).toMatchObject({
        calls,
        exclusive: expect.closeTo(exclusive, 3),
      });
  });

  it.each([
    ['smpi-a-chain-eager', 900, 100],
    ['discostic-a-halo', 960, 97.66],
  ])('shows the wave in %s', async (name, messages, speed) => {
    const { trace, waves, waits } = reportOf(await openTrace(recorded(name)));
    expect(trace.messages).toBe(messages);
    expect([waits.lateSender, waits.lateReceiver]).toEqual([expect.closeTo(0.75, 1), 0]);
    expect(waves).toMatchObject([
      { originRank: 5, ranksReached: 15, amplitude: expect.closeTo(0.05, 3), ranksPerSecond: expect.closeTo(speed, 0) },
    ]);
  });

  it("infers DisCostiC's ring, marks it so, and clips its sends", async () => {
    const trace = await openTrace(recorded('discostic-a-halo'));
    expect(callsOf(trace)[0].slice(0, 2)).toEqual(['COMP 0-9999999', 'SEND 9999999-10047939']);
    for (let rank = 0; rank < 16; rank++) {
      const { length, peer, flags } = trace.read('sends', rank);
      expect([length, flags[0]]).toEqual([60, OperationFlag.inferred]);
      expect(
        new Set(Array.from(peer.subarray(0, length), (other, row) => `${row % 2} ${(other - rank + 16) % 16}`)).size,
      ).toBe(2);
      expect(new Set(peer.subarray(0, length))).toEqual(new Set([(rank + 1) % 16, (rank + 15) % 16]));
    }
  });

  it("finds the waits in SimGrid's collectives, and the messages inside them", async () => {
    const { waits } = reportOf(await openTrace(recorded('smpi-h-collectives/trace.paje')));
    expect(waits.waitAtNxN).toBeCloseTo(0.6, 2);
    const path = recorded('smpi-h-collectives/trace-internals.paje');
    expect(messagesOf(await openTrace(path))).toHaveLength(readFileSync(path, 'utf8').match(/^16 /gm).length);
  });

  it('matches the NCCL kernels of two ranks that lost different events', async () => {
    const trace = await openTrace(publicTrace('chrome/kineto-2rank'));
    const { waits, trace: info } = reportOf(trace);
    const counts = Object.fromEntries(info.health.map(({ kind, count }) => [kind, count]));
    expect(counts).toMatchObject({ inferredCollective: 5, unmatchedCollective: 10, missingRank: 126 });
    expect(waits.waitAtNxN).toBeGreaterThan(0);
  });

  it.each(['scorep-k-killed-early', 'scorep-k-killed-after-flush', 'scorep-k-killed-after-flush/traces.tar.gz'])(
    'explains %s',
    (name) => expect(openTrace(recorded(name))).rejects.toThrow(/probably killed/),
  );

  it.each([
    recorded('smpi-a-chain-eager'),
    recorded('discostic-a-halo'),
    publicTrace('chrome/catapult/flow.json'),
    publicTrace('chrome/kineto-2rank'),
    publicTrace('paraver/profet-lulesh-2apps'),
  ])('converts %s without loss', (path) =>
    inScratchFolder(async (folder) => {
      const engine = new Engine({ cacheFolder: join(folder, 'cache'), buildId: 'test' });
      const [otf2, json] = ['copy.otf2', 'copy.json'].map((name) => exportTarget(join(folder, name), { inputs: [] }));
      await engine
        .convert(path, otf2)
        .then(() => engine.convert(path, json))
        .finally(() => engine.dispose());
      execFileSync('otf2-print', ['--silent', '-Werror', otf2.path]);
      const [source, fromOtf2, fromJson] = [
        await openTrace(path),
        await openTrace(otf2.path),
        await openTrace(json.path),
      ];
      expect([callsOf(fromOtf2), messagesOf(fromOtf2)]).toEqual([callsOf(source), messagesOf(source)]);
      const totals = (trace) =>
        profileOf(trace)
          .map(({ name, calls, inclusive }) => `${name} ${calls} ${inclusive.toFixed(7)}`)
          .sort();
      expect([totals(fromJson), messagesOf(fromJson).length]).toEqual([totals(source), messagesOf(source).length]);
    }),
  );
});
