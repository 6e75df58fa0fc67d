import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { RUNS_FOLDER } from '../../shared/rpc/made-run';
import { describeScenario } from '../../shared/simulation/replay/describe-scenario';
import { titleOfRequest } from '../../shared/simulation/skeleton/runs';
import { formatBytes } from '../../shared/text/format';
import { remove, sizeOf } from '../disk/housekeeping';
import type { ExportTarget } from './export-target';
import type { RunOrder } from './make-run';

// CACHE/simulated-runs/TIME-RANDOM/TITLE/traces.otf2

const RUN_NAME = /^\d{13}-[0-9a-f]{16}$/;
/** The title is a folder's name, which has at most 255 bytes. */
const MOST_TITLE_LENGTH = 80;
const MOST_RUNS = 30;
const MOST_BYTES = 4 * 2 ** 30;
/** It crosses to the window in one message, and a plain zip file has room for no more files. */
const MOST_PACKED_BYTES = 2 ** 29;
const MOST_PACKED_FILES = 65_535;

function titleOf(order: RunOrder): string {
  if (!('scenario' in order)) return titleOfRequest(order.request);
  const changes = describeScenario(order.scenario);
  const name = order.trace.identity.name.slice(0, MOST_TITLE_LENGTH / 2);
  return changes.length > 0 ? [name, ...changes].join(', ') : `${name} replayed`;
}

/** The runs that the window makes. The oldest go when there are too many, unless they are open. */
export class RunStore {
  constructor(private readonly cacheFolder: string) {}

  newTarget(order: RunOrder, openPaths: string[]): ExportTarget {
    const { folder: runs } = this;
    const names = readdirSync(runs).filter((name) => RUN_NAME.test(name));
    let bytes = 0;
    for (const [age, name] of names.sort().reverse().entries()) {
      const run = join(runs, name);
      bytes += sizeOf(run);
      if ((age + 1 >= MOST_RUNS || bytes > MOST_BYTES) && !openPaths.some((path) => path.startsWith(run))) remove(run);
    }
    const title = titleOf(order)
      .slice(0, MOST_TITLE_LENGTH)
      .replaceAll(':', '-')
      .replace(/[^\p{L}\p{N} .,%×_-]|^\.|[. ]$/gu, '_');
    const folder = join(runs, `${Date.now()}-${randomBytes(8).toString('hex')}`, title);
    return { format: 'otf2', folder, name: 'traces', path: join(folder, 'traces.otf2'), force: false };
  }

  /** A zip file of the run's folder. */
  async pack(anchor: string): Promise<Uint8Array> {
    const run = dirname(dirname(anchor));
    if (dirname(run) !== this.folder)
      throw new InputError('This trace is not a simulated run, so it is already saved in its own files.');
    const paths = [dirname(anchor), join(dirname(anchor), 'traces')]
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
      .filter((path) => statSync(path).isFile());
    if (paths.length > MOST_PACKED_FILES || sizeOf(run) > MOST_PACKED_BYTES)
      throw new InputError(
        `This run has ${formatBytes(sizeOf(run))}, which is too much for a zip file; copy the folder ${dirname(anchor)} instead.`,
      );
    const { zipSync } = await import('fflate');
    return zipSync(
      Object.fromEntries(paths.map((path) => [relative(run, path).replaceAll('\\', '/'), readFileSync(path)])),
      { level: 0 },
    );
  }

  private get folder(): string {
    const folder = join(this.cacheFolder, RUNS_FOLDER);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return realpathSync(folder);
  }
}
