import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test, waitForMark } from '../test/window/fixtures';
import { memoryOfTree } from './support/measure';
import { gigabytes, print } from './support/print';
import { withWorkload } from './support/workloads';

test('opening and closing 50 traces', ({ openInElectron, folder }) =>
  withWorkload('small', async ({ anchor }) => {
    const { app, page } = await openInElectron(anchor);
    await waitForMark(page, 'analysed');
    const rows = {};
    for (let count = 1; count <= 50; count++) {
      const copy = join(folder, `run ${count}`);
      cpSync(dirname(anchor), copy, { recursive: true });
      await page.keyboard.press('ControlOrMeta+w');
      await app.evaluate(({ app }, path) => app.emit('open-file', { preventDefault() {} }, path), copy);
      await waitForMark(page, 'analysed', count + 1);
      if (count % 10 === 0) rows[`after ${count}`] = gigabytes(memoryOfTree(app.process().pid));
    }
    print('Memory of all processes, opening and closing copies of small', rows);
  }));
