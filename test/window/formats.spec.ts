import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { tarOf } from '../formats/archives';
import { nsightSample } from '../formats/gpu-samples';
import { sampleOf } from '../formats/samples';
import { expect, test, waitForMark } from './fixtures';

// Threads pass its bytes to each other in shared memory.
test('scans a trace on a second thread in Electron', async ({ folder, openInElectron }) => {
  const path = join(folder, 'run.pftrace');
  writeFileSync(path, (await sampleOf('Perfetto', 100_000)).bytes);
  const { page } = await openInElectron(path);
  await waitForMark(page, 'analysed');
  await expect(page.getByText('16 ranks').first()).toBeVisible();
});

// Electron has its own Node and its own zlib, and loads the unpacking code from the bundle on demand.
test('opens a packed text trace in Electron', async ({ folder, openInElectron }) => {
  const path = join(folder, 'my run.tar.gz');
  writeFileSync(path, gzipSync(await tarOf({ 'run/trace.paje': (await sampleOf('Pajé', 100_000)).bytes })));
  const { page } = await openInElectron(path);
  await waitForMark(page, 'analysed');
  await expect(page.getByText('16 ranks').first()).toBeVisible();
});

// SQLite is WebAssembly, which the engine loads from outside the bundle.
test('opens an export of Nsight Systems in Electron', async ({ folder, openInElectron }) => {
  const path = join(folder, 'report.sqlite');
  writeFileSync(path, await nsightSample());
  const { page } = await openInElectron(path);
  await waitForMark(page, 'analysed');
  await expect(page.getByText('2 ranks').first()).toBeVisible();
});
