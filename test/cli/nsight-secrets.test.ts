import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { globalId, nsightFile, trainingTables } from '../formats/gpu-samples';
import { run } from '../support/command';
import { inScratchFolder } from '../support/open-trace';

const SECRET = 'hunter2';

it("neither shows nor writes the environment, command or output of Nsight Systems' job", { timeout: 120_000 }, () =>
  inScratchFolder(async (source) => {
    const path = join(source, 'job.sqlite');
    const bytes = await nsightFile({
      ...trainingTables(5, 0, 300),
      TARGET_INFO_SYSTEM_ENV: [{ name: 'DeviceEnvironment', value: `TOKEN=${SECRET}` }],
      META_DATA_CAPTURE: [{ name: 'PROCESS_0:ENVIRONMENT_VARIABLE', value: `TOKEN=${SECRET}` }],
      PROCESSES: [{ globalPid: globalId(5), pid: 5, name: `train --token ${SECRET}` }],
      ProcessStreams: [{ globalPid: globalId(5), contentId: `Logged in with ${SECRET}` }],
    });
    writeFileSync(path, bytes);
    await inScratchFolder(async (folder) => {
      const commands = [
        ['analyze', path, '--json', '--html', join(folder, 'report.html')],
        ['convert', path, '-o', join(folder, 'converted.json')],
        ['convert', path, '-o', join(folder, 'converted')],
        ['index', path, '-o', join(folder, 'index')],
      ];
      for (const words of commands) {
        const result = await run(words, folder);
        expect(result).toMatchObject({ status: 0 });
        expect(JSON.stringify(result)).not.toContain(SECRET);
      }
      const written = readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
      // The report, both traces, the index and the cache all keep their names as plain text.
      expect(written.filter((content) => content.includes('gemm')).length).toBeGreaterThanOrEqual(5);
      expect(written.filter((content) => content.includes(SECRET))).toEqual([]);
    });
  }),
);
