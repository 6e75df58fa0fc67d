import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { MessageChannel } from 'node:worker_threads';
import { describe, expect, it } from 'vitest';
import { writers } from '../../bench/inputs';
import { receiveBatches, sendBatches } from '../../src/main/engine/batch-channel';
import { indexSource } from '../../src/main/engine/indexing';
import { Threads } from '../../src/main/engine/threads';
import { formatNamed } from '../../src/shared/formats/registry/formats';
import { run } from '../support/command';
import { inScratchFolder } from '../support/open-trace';
import { inPiecesOf } from './read';

describe('a scan on another thread', () => {
  it.each(Object.keys(writers))('does not reuse the memory of %s before it is read', (format) =>
    inScratchFolder(async (folder) => {
      const path = join(folder, 'trace');
      writers[format](path, 100_000, 1);
      const scan = (use) =>
        formatNamed(format).scan({ path, files: [path] }, { files: inPiecesOf(1000), progress: () => {} }, use);
      const [direct, sent] = [[], []];
      // Rows have words that a batch leaves unset, so only their number is compared.
      const into = (list) => (batch) =>
        void list.push(`${Buffer.from(batch.bytes).toString('hex')} ${batch.rows.length} ${batch.rows[1]}`);
      await scan(into(direct));
      const { port1, port2 } = new MessageChannel();
      await Promise.all([sendBatches(port1, scan), receiveBatches(port2, into(sent))]);
      expect(direct.length).toBeGreaterThan(50);
      expect(sent).toEqual(direct);
    }),
  );

  it.skipIf(availableParallelism() === 1)('never fills the threads with halves of several traces', () =>
    inScratchFolder(async (folder) => {
      const path = join(folder, 'trace');
      writers.Paraver(path, 10_000, 1);
      // The queue is the real one, but its jobs run on this thread, and "busy" ones last until they are released.
      const threads = Object.defineProperty(new Threads(), 'helpers', { value: 1 });
      const releases = [];
      const runNow = threads.runNow.bind(threads);
      threads.runNow = (name, ...rest) =>
        name === 'busy' ? new Promise((resolve) => releases.push(resolve)) : runNow(name, ...rest);
      const { concurrency } = threads.working;
      for (let job = 0; job < concurrency; job++) threads.run('busy', {}, {});
      threads.working.add(() => {}, { priority: -1 });
      const manifests = [];
      for (let trace = 0; trace < concurrency; trace++) {
        const request = { folder: { path: join(folder, `${trace}`), held: [] }, mayHold: true, emit() {} };
        mkdirSync(request.folder.path);
        manifests.push(indexSource(threads, { format: 'Paraver', source: { path, files: [path] } }, request));
        releases[trace]();
        for (let turn = 0; turn < 3; turn++) await setImmediate();
      }
      for (const { blocks } of await Promise.all(manifests)) expect(blocks).not.toHaveLength(0);
    }),
  );

  it('indexes a large file, and reports a failure of either thread', { timeout: 120_000 }, () =>
    inScratchFolder(async (folder) => {
      const path = join(folder, 'trace');
      const { ranks, messages } = writers.Paraver(path, 26e6, 1);
      const info = () => run(['info', path, '--json'], folder);
      expect(JSON.parse((await info()).stdout)).toMatchObject({ ranks, messages });
      appendFileSync(path, Buffer.alloc(66e6, '1'));
      expect((await info()).stderr).toContain('bytes in one record');
      writeFileSync(path, '#Paraver\n', { flag: 'r+' });
      expect((await info()).stderr).toContain('first line');
    }),
  );
});
