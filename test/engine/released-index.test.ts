import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { run } from '../support/command';
import { inScratchFolder } from '../support/open-trace';
import { recorded, sharedFolder, sharedIsMissing } from '../support/shared-files';

// People copy such a folder home in place of the trace, so every later release must open it whole.
const released = join(sharedFolder, 'released/0.1.0/hybrid.index');
const source = recorded('scorep-l-hybrid');

const withCopy = (test) => () =>
  inScratchFolder(async (folder) => {
    const copy = join(folder, 'hybrid.index');
    cpSync(released, copy, { recursive: true });
    chmodSync(copy, 0o700);
    await test(copy, folder);
    for (const name of readdirSync(released))
      expect(readFileSync(join(copy, name)).equals(readFileSync(join(released, name))), name).toBe(true);
  });

describe.skipIf(sharedIsMissing)('a folder that "idlewave index" 0.1.0 wrote', () => {
  it(
    'gives the events and messages of its trace',
    withCopy(async (copy, folder) => {
      vi.stubEnv('IDLEWAVE_CACHE', join(folder, 'cache'));
      const { openTrace } = await import('../../out/main/library.js');
      const contentOf = async (path) => {
        const trace = await openTrace(path);
        const locations = [...trace.definitions.locations.keys()];
        const events = locations.map((location) => [...trace.events(location)]);
        const messages = await Promise.all(locations.map(async (location) => [...(await trace.messages(location))]));
        await trace.close();
        return { events, messages };
      };
      const expected = await contentOf(source);
      expect(expected.events.flat().length).toBeGreaterThan(500);
      expect(expected.messages.flat().length).toBeGreaterThan(10);
      expect(await contentOf(copy)).toEqual(expected);
      vi.unstubAllEnvs();
    }),
  );

  it(
    'gives the waits and the critical path of its trace',
    withCopy(async (copy, folder) => {
      const analysisOf = async (path) => {
        const { status, stdout, stderr } = await run(['analyze', path, '--json'], folder);
        expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
        const { waits, waitDetails, criticalPath } = JSON.parse(stdout);
        return { waits, waitDetails, criticalPath };
      };
      const [expected, found] = await Promise.all([source, copy].map(analysisOf));
      expect(Object.values(expected.waits).some((seconds) => seconds > 0)).toBe(true);
      expect(found).toEqual(expected);
    }),
  );
});
