import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/shared/base/input-error';
import { seededRandom } from '../support/random';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { filesIn, tarOf, zipOf } from './archives';
import { jaxEvents, nsightSample, rocprofFile, rocprofProcess, xplaneFile } from './gpu-samples';
import { mutated } from './mutations';
import { openFiles, reportOf } from './read';
import { generatedFormats, sampleOf } from './samples';

// `npm run fuzz` sets many more rounds. A failure names its seed, and FUZZ_SEED=N FUZZ_ROUNDS=1 repeats it.
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 20);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 0);
const MOST_BYTES = 1e9;

const example = () => filesIn(resolve('examples/halo-chain'));
const startOf = (path, length = Infinity) => ({ trace: readFileSync(path).subarray(0, length) });

async function fuzz(filesOf) {
  const files = await filesOf();
  // An OTF2 archive has many files of events, which would crowd out its definitions.
  const targets = Object.keys(files).filter((name) => !/\/(?![01]\.)/.test(name));
  for (let seed = FIRST_SEED; seed < FIRST_SEED + ROUNDS; seed++) {
    const random = seededRandom(seed);
    const name = targets[random.below(targets.length)];
    const before = process.memoryUsage.rss();
    try {
      const trace = await openFiles({ ...files, [name]: mutated(files[name], random) });
      expect(reportOf(trace).trace.seconds).toBeGreaterThanOrEqual(0);
    } catch (error) {
      if (!(error instanceof InputError)) throw new Error(`Seed ${seed}, in ${name}`, { cause: error });
    }
    expect(process.memoryUsage.rss() - before, `Seed ${seed}`).toBeLessThan(MOST_BYTES);
  }
}

const options = { timeout: 60_000 + 1000 * ROUNDS };

describe('a mutated file is analysed, or refused with a reason', () => {
  it.for([
    ...generatedFormats.map((format) => [format, async () => ({ trace: (await sampleOf(format)).bytes })]),
    ['OTF2', example],
    ['Nsight Systems', async () => ({ trace: await nsightSample() })],
    ['rocprofv3', () => ({ trace: Buffer.from(rocprofFile(rocprofProcess(), rocprofProcess({ pid: 901, gpu: 1 }))) })],
    ['XPlane', () => ({ trace: xplaneFile() })],
    ["JAX's JSON", () => ({ trace: Buffer.from(JSON.stringify(jaxEvents())) })],
    ['gzip', async () => ({ trace: gzipSync((await sampleOf('Pajé')).bytes) })],
    ['tar', async () => ({ trace: await tarOf({ 'a/run': (await sampleOf('Pajé')).bytes, 'a/log': 'done' }) })],
    ['zip', () => ({ trace: zipOf(example()) })],
  ])('%s', options, ([, filesOf]) => fuzz(filesOf));

  it.skipIf(sharedIsMissing).for([
    ['DisCostiC', () => startOf(recorded('discostic-a-halo/DisCostiC.dms'), 70_000)],
    ['CUBE', () => startOf(publicTrace('cubex/extrap-single-parameter/mm.x1y1z1.r1/profile.cubex'))],
    ['CUBE of several ranks', () => startOf(recorded('scaling/p2.r1/profile.cubex'))],
    ['SimGrid', () => startOf(recorded('smpi-h-collectives/trace.paje'))],
    ['StarPU', () => startOf(publicTrace('paje/pajeng/native_paje.trace'), 40_000)],
    ['Extrae', () => filesIn(publicTrace('paraver/ibsim-single-message'))],
    ['async events', () => startOf(publicTrace('chrome/catapult/x_event_trace.json'), 30_000)],
    ['OTF2 with threads', () => filesIn(recorded('scorep-o-omp-locks'))],
  ])('%s', options, ([, filesOf]) => fuzz(filesOf));
});
