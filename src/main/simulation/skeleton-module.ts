import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { transform } from 'sucrase';
import { InputError } from '../../shared/base/input-error';
import type { Skeleton } from '../../shared/simulation/skeleton/api';
import { MOST_SKELETON_BYTES } from '../../shared/simulation/skeleton/settings';
import { Simulation } from '../../shared/simulation/skeleton/simulation';
import type { Setup } from '../../shared/simulation/skeleton/world';
import { diskFiles } from '../disk/disk-files';
import { readText } from './text-file';

const SOURCE = /\.[cm]?[jt]s$/i;

/** As TypeScript resolves them: "./grid" and "./grid.js" may both mean grid.ts. */
function findSource(base: string): string | undefined {
  const candidates = [base, `${base}.ts`, `${base}.js`, base.replace(/js$/, 'ts')];
  return candidates.find((path) => SOURCE.test(path) && diskFiles.status(path)?.isFolder === false);
}

/** Node 20 cannot load TypeScript, so the types are stripped here, from the module and the files beside it that it imports. */
function load(path: string, loaded = new Map<string, { exports: unknown }>()): unknown {
  const module = { exports: {} };
  loaded.set(path, module);
  const { code } = transform(readText(path, MOST_SKELETON_BYTES), {
    transforms: ['typescript', 'imports'],
    disableESTransforms: true,
    filePath: path,
  });
  const require = (name: string) => {
    const source = name.startsWith('.') ? findSource(resolve(dirname(path), name)) : undefined;
    return source ? (loaded.get(source)?.exports ?? load(source, loaded)) : createRequire(path)(name);
  };
  compileFunction(code, ['module', 'exports', 'require'], { filename: path })(module, module.exports, require);
  return module.exports;
}

/** Runs a user's module with all of the user's rights, as `node` would. */
export function simulateModule(path: string, setup: Setup): Simulation {
  try {
    const exported = load(resolve(path)) as { default?: unknown };
    const skeleton = exported.default ?? exported;
    if (typeof skeleton === 'function') return new Simulation(skeleton as Skeleton, setup);
    throw new InputError('It must export its function as the default: export default function (mpi) { … }');
  } catch (error) {
    const { message = String(error), stack = '', cause } = Object(error) as Partial<Error>;
    // Stripping types keeps each line where it is.
    const line = /^:(\d+)/.exec(`${(cause as Error)?.stack ?? stack}`.split(resolve(path))[1] ?? '')?.[1];
    throw new InputError(
      `${path}${line ? `:${line}` : ''}: ${message.split('\n')[0].replace(/^Error transforming .*?: /, '')}`,
    );
  }
}
