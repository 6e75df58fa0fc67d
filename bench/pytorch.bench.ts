import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { inScratchFolder } from '../test/support/open-trace';
import { writePyTorchRun } from './inputs/pytorch';
import { bytesIn, medians, timeCommand, timeProgram } from './support/measure';
import { gigabytes, print, ratio } from './support/print';

const RANKS = Number(process.env.BENCH_PYTORCH_RANKS ?? 64);
const EVENTS = 100_000;

const PARSE_ALL =
  'for (const name of fs.readdirSync(process.argv[1])) JSON.parse(fs.readFileSync(path.join(process.argv[1], name), "utf8"))';

test('analyze of a PyTorch run', () =>
  inScratchFolder(async (folder) => {
    const [run, own] = [join(folder, 'run'), join(folder, 'own')];
    const { slowRank, steps, events } = writePyTorchRun(run, RANKS, EVENTS, Number(process.env.BENCH_SEED ?? 1));
    const result = await medians(async () => {
      rmSync(own, { recursive: true, force: true });
      const { seconds, memory, output } = await timeCommand(['analyze', run, '--json'], own);
      const { devices, iterations, findings } = JSON.parse(output);
      expect([devices.length, iterations.count, findings[0].subject.ranks]).toEqual([RANKS, steps, [slowRank]]);
      return { seconds, memory, peer: (await timeProgram(process.execPath, ['-e', PARSE_ALL, run])).seconds };
    });
    print(`${RANKS} ranks of PyTorch, ${events} events each, ${gigabytes(bytesIn(run))}`, {
      analyze: `${ratio(result.seconds, result.peer, '× JSON.parse')}, peak ${gigabytes(result.memory)}`,
    });
  }));
