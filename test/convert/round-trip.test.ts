import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Engine } from '../../src/main/engine/engine';
import { exportTarget } from '../../src/main/engine/export-target';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { pathWithCut, splitCut } from '../../src/shared/convert/cut';
import { functionProfile } from '../../src/shared/query/profile/function-profile';
import { regionsOfPath } from '../../src/shared/trace/call-tree';
import { RecordKind } from '../../src/shared/trace/tables';
import { inScratchFolder, openTrace, writeOtf2 } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';

const withEngine = (test) =>
  inScratchFolder(async (folder) => {
    const engine = new Engine({ cacheFolder: join(folder, 'cache'), buildId: 'test' });
    const convert = async (path, name, force = false) => {
      const target = exportTarget(join(folder, name), { force, inputs: [path] });
      await engine.convert(path, target);
      return target.path;
    };
    return test({ folder, engine, convert }).finally(() => engine.dispose());
  });

const raw = (trace) => new Analysis(trace, { clockCorrection: false });

const isNumbered = (kind) =>
  [RecordKind.requestLeftOpen, RecordKind.requestFromElsewhere, RecordKind.windowGroupSync].includes(kind);

/** All that a trace holds, as text that does not depend on how things are numbered. */
function contentOf(trace, marksPartial = true) {
  const { regions, locations, processes, counters, markers } = trace.definitions;
  const zero = trace.extent.whole.from;
  const { sends, receives, collectives, calls, records } = raw(trace).layer(matchedLayer);
  const waits = raw(trace).layer(waitsLayer);
  const list = (table, row) => Array.from({ length: table.length }, (_, at) => row(at).join()).join(' ');
  const callOf = (call) => (call < 0 ? 'none' : `${calls.enter.get(call) - zero}-${calls.leave.get(call) - zero}`);
  const names = Array.from({ length: trace.callTree.length }, (_, path) =>
    regionsOfPath(trace.callTree, path)
      .map((region) => regions[region].name)
      .join('/'),
  );
  return {
    locations,
    processes: processes.map(({ name }) => name),
    markers: markers.length,
    steps: locations.map((_, location) =>
      Array.from(trace.steps(location), (steps) =>
        list(steps, (row) => [steps.time[row] - zero, names[steps.path[row]], marksPartial && steps.partial[row]]),
      ).join(),
    ),
    sends: list(sends, (row) => [
      sends.posted.get(row) - zero,
      sends.time.get(row) - zero,
      callOf(sends.call.get(row)),
      sends.peer.get(row),
      sends.tag.get(row),
      sends.bytes.get(row),
      sends.flags.get(row),
    ]),
    receives: list(receives, (row) => [
      receives.posted.get(row) - zero,
      callOf(receives.call.get(row)),
      receives.peer.get(row),
      receives.tag.get(row),
      receives.flags.get(row),
    ]),
    collectives: list(collectives, (row) => [
      callOf(collectives.call.get(row)),
      collectives.operation.get(row),
      collectives.root.get(row),
      collectives.sent.get(row),
    ]),
    records: list(records, (row) =>
      isNumbered(records.kind.get(row))
        ? []
        : [records.time.get(row) - zero, records.kind.get(row), records.peer.get(row), records.id.get(row)],
    )
      .replace(/ +/g, ' ')
      .trim(),
    samples: locations.map((_, location) => {
      const samples = trace.read('samples', location);
      return list(samples, (row) => [
        samples.time[row] - zero,
        counters[samples.counter[row]].name,
        samples.value[row],
      ]);
    }),
    waits: list(waits, (row) => [
      waits.start.get(row) - zero,
      waits.end.get(row) - zero,
      waits.pattern.get(row),
      waits.causeLocation.get(row),
    ]),
  };
}

describe.skipIf(sharedIsMissing)('converting', () => {
  const sources = [
    ...[
      'scorep-a-chain-eager',
      'scorep-h-collectives',
      'scorep-m-completion-calls',
      'scorep-n-rma',
      'scorep-o-omp-locks',
      'scorep-p-omp-tasks',
      'scorep-r-persistent',
      'written-tiny',
      'eztrace-a-chain-eager',
      'eztrace-l-hybrid',
    ].map(recorded),
    ...[
      'casita-cuda-mpi-omp',
      'pipit-pingpong-papi',
      'school-mpi-io',
      'motiv-thread-multiple',
      'motiv-mpi-pthreads',
      'tracer-stencil4d-32',
    ].map((name) => publicTrace(`otf2/${name}`)),
  ];
  it.each(sources)('%s to OTF2 satisfies the reference reader, and reads back equal', (source) =>
    withEngine(async ({ convert }) => {
      const written = await convert(source, 'out/run.otf2');
      execFileSync('otf2-print', ['--silent', '-Werror', written]);
      const original = await openTrace(source);
      // Calls that did not nest are written as they were repaired.
      const nests = original.health.every(({ kind }) => kind !== 'unbalancedLeave');
      expect(contentOf(await openTrace(written), nests)).toEqual(contentOf(original, nests));
    }),
  );

  it('on several threads writes the same bytes as on one', () =>
    withEngine(async ({ folder, convert }) => {
      const source = publicTrace('otf2/school-mpi-io');
      const threaded = new Engine({
        cacheFolder: join(folder, 'cache'),
        buildId: 'test',
        workerFile: resolve('out/main/worker.js'),
      });
      // With a viewer, even a small trace goes to other threads.
      threaded.connect({});
      const target = exportTarget(join(folder, 'several'), { inputs: [] });
      await threaded.convert(source, target).finally(() => threaded.dispose());
      const filesOf = (anchor) =>
        readdirSync(dirname(anchor), { recursive: true })
          .filter((name) => name.includes('.'))
          .sort()
          .map((name) => [name, readFileSync(join(dirname(anchor), name), 'hex')]);
      expect(filesOf(target.path)).toEqual(filesOf(await convert(source, 'one')));
    }));

  it('spans chunks', () =>
    withEngine(async ({ folder, convert }) => {
      const truth = writeOtf2(join(folder, 'made'), '--ranks 2 --iterations 6000 --allreduce 7');
      const written = await convert(join(folder, 'made'), 'out');
      execFileSync('otf2-print', ['--silent', '-Werror', written]);
      const trace = await openTrace(written);
      expect(trace.events).toBe(truth.events);
      expect(contentOf(trace)).toEqual(contentOf(await openTrace(join(folder, 'made'))));
    }));

  it.each([
    ['scorep-a-chain-eager', { from: 0.62, to: 0.7 }],
    ['scorep-a-chain-eager', { from: 0.66, ranks: [4, 5, 6, 9] }],
    ['scorep-h-collectives', { to: 0.8, ranks: [0, 2, 3] }],
    ['scorep-p-omp-tasks', { from: 0.05, to: 0.2 }],
    ['scorep-l-hybrid', { from: 0.35, to: 0.45, ranks: [1, 2] }],
  ])('cuts %s by %j, keeping the calls that cross the edges and pairing only true partners', (name, cut) =>
    withEngine(async ({ convert }) => {
      const whole = await openTrace(recorded(name));
      const written = await convert(pathWithCut(recorded(name), cut), 'part.otf2');
      execFileSync('otf2-print', ['--silent', '-Werror', written]);
      const part = await openTrace(written);
      const range = { from: whole.timeAt(cut.from ?? 0), to: whole.timeAt(cut.to ?? 100) };
      const times = (trace, scope) =>
        raw(trace)
          .query(functionProfile, scope)
          .filter(({ inclusive }) => inclusive > 0)
          .map(({ name, exclusive, inclusive }) => [name, exclusive, inclusive]);
      expect(times(part, {})).toEqual(times(whole, { range, ranks: cut.ranks }));
      expect(part.definitions.processes.map(({ name }) => name)).toEqual(
        whole.definitions.processes.filter((_, rank) => cut.ranks?.includes(rank) ?? true).map(({ name }) => name),
      );
      expect(part.health).toEqual([]);

      const flights = (trace, keep = (..._) => true) => {
        const { sends, receives, receiveOfSend } = raw(trace).layer(matchedLayer);
        const kept = [...receiveOfSend.slice().entries()].filter(([send, receive]) =>
          keep(sends.time.get(send), receives.time.get(receive), sends.peer.get(send), receives.peer.get(receive)),
        );
        return kept.map(([send, receive]) => receives.time.get(receive) - sends.time.get(send));
      };
      const isInside = (sent, received, ...ranks) =>
        [sent, received].every((time) => time >= range.from && time <= range.to) &&
        ranks.every((rank) => cut.ranks?.includes(rank) ?? true);
      expect(flights(part)).toEqual(flights(whole, isInside));
      expect([...raw(part).layer(matchedLayer).instanceOfCollective]).not.toContain(-1);
    }),
  );

  it('opens and indexes a part like any trace', () =>
    withEngine(async ({ folder, engine }) => {
      const path = pathWithCut(recorded('scorep-a-chain-eager'), { from: 0.6, to: 0.7, ranks: [0, 1, 2, 8] });
      expect(splitCut(path).cut).toEqual({ from: 0.6, to: 0.7, ranks: [0, 1, 2, 8] });
      const part = await engine.open(path);
      expect(part.identity.name).toBe('scorep-a-chain-eager (600 ms to 700 ms, ranks 0-2,8)');
      await engine.writeIndex(part.identity.path, join(folder, 'index'));
      const profile = await (await engine.open(join(folder, 'index'))).query('functionProfile', {});
      expect(profile).toEqual(await part.query('functionProfile', {}));
      expect(profile.find(({ name }) => name === 'main').inclusive).toBeCloseTo(0.4, 8);
    }));

  it('never overwrites unasked, and leaves nothing of a failure', () =>
    withEngine(async ({ folder, convert }) => {
      const source = recorded('written-tiny');
      const json = await convert(source, 'a.json');
      expect(JSON.parse(readFileSync(json, 'utf8')).traceEvents.filter(({ ph }) => ph === 's')).toHaveLength(2);
      await expect(convert(source, 'a.json')).rejects.toThrow('--force');
      expect(() => exportTarget('-', { inputs: [] })).toThrow('standard output');
      await convert(recorded('scorep-a-chain-eager'), 'b.otf2');
      await convert(source, 'b.otf2', true);
      expect(readdirSync(join(folder, 'b'))).toHaveLength(6);
      writeFileSync(join(folder, 'b/notes.txt'), 'mine');
      await expect(convert(source, 'b.otf2', true)).rejects.toThrow('not part of a trace');
      await expect(convert(pathWithCut(source, { ranks: [7] }), 'new/c.otf2')).rejects.toThrow('no rank 7');
      expect(existsSync(join(dirname(json), 'new'))).toBe(false);
      expect(readdirSync(folder).sort()).toEqual(['a.json', 'b', 'b.def', 'b.otf2', 'cache']);
    }));
});

it.each(['as read', 'cut', 'out.otf2', 'out.json'])(
  'keeps overlapping slices and the arguments of each call: %s',
  (form) =>
    withEngine(async ({ folder, engine, convert }) => {
      const slice = (name, ts, dur) => ({ ph: 'X', name, ts, dur, pid: 1, tid: 1, args: { [name]: ts + 1, of: name } });
      const source = join(folder, 'in.json');
      const slices = [slice('inner', 0, 2), slice('outer', 0, 5), slice('across', 3, 4), slice('next', 5, 1)];
      writeFileSync(source, JSON.stringify(slices));
      const path =
        { 'as read': source, cut: pathWithCut(source, { ranks: [0] }) }[form] ?? (await convert(source, form));
      const trace = await engine.open(path);
      const attributes = async (location, microseconds, depth) => {
        const call = await trace.query('callDetails', { location, time: 1000 * microseconds, depth });
        return call.attributes.map(({ name, value }) => `${name}=${value}`).join(' ');
      };
      expect(await attributes(0, 1, 1)).toBe('outer=1 of=outer');
      expect(await attributes(0, 1, 2)).toBe('inner=1 of=inner');
      expect(await attributes(0, 5.5, 1)).toBe('next=6 of=next');
      expect(await attributes(1, 4, 1)).toBe('across=4 of=across');
      if (form !== 'cut') expect((await openTrace(path)).definitions.locations[1].isOverflow).toBe(true);
    }),
);
