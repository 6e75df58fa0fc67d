import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { inScratchFolder } from '../test/support/open-trace';
import { writers } from './inputs';
import { medians, timeCommand, timeProgram } from './support/measure';
import { gigabytes, print, ratio, seconds } from './support/print';

const BYTES = Number(process.env.BENCH_FORMAT_BYTES ?? 250e6);

const peers = {
  'Chrome JSON': {
    name: '× JSON.parse',
    time: (path) => timeProgram(process.execPath, ['-e', 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', path]),
  },
  Pajé: { name: '× pj_dump', time: (path) => timeProgram('sh', ['-c', 'exec pj_dump "$0" > /dev/null', path]) },
};

/** Indexes a generated file, and checks what the index holds. */
function measure(format, bytes, peer) {
  return inScratchFolder(async (folder) => {
    const [path, index] = [join(folder, 'trace'), join(folder, 'index')];
    const { ranks, messages } = writers[format](path, bytes, Number(process.env.BENCH_SEED ?? 1));
    const result = await medians(async () => {
      const { seconds, memory } = await timeCommand(['index', path, '-o', index], folder);
      return { seconds, memory, peer: peer ? (await peer.time(path)).seconds : 0 };
    });
    expect(JSON.parse((await timeCommand(['info', index, '--json'], folder)).output)).toMatchObject({
      format,
      ranks,
      messages,
    });
    const speed = Math.round(statSync(path).size / result.seconds / 1e6);
    const time = peer ? ratio(result.seconds, result.peer, peer.name) : seconds(result.seconds);
    return { ...result, text: `${time}, ${speed} MB/s, peak ${gigabytes(result.memory)}` };
  });
}

for (const format of Object.keys(writers)) {
  test(`index of ${format}`, async () => {
    const shares = format === 'Chrome JSON' ? [0.1, 1, 10] : [0.1, 1];
    const sizes = shares.map((share) => share * BYTES);
    const rows = {};
    let before = null;
    for (const bytes of sizes) {
      const result = await measure(format, bytes, bytes === BYTES ? peers[format] : undefined);
      rows[gigabytes(bytes)] =
        result.text + (before ? `, ${(result.seconds / before.seconds).toFixed(1)} × a tenth of it` : '');
      before = result;
    }
    print(`Index of ${format}`, rows);
  });
}
