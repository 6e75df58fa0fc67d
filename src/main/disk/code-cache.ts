import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

// Compiling the program takes a small trace's command a sixth of its time, and each thread as long again. So the build
// keeps V8's bytecode beside each module. Another version of V8 finds none, and compiles as usual.

const cachePath = (module: string) => `${module}.${process.versions.v8}-${process.arch}.cache`;

const compile = (module: string, cachedData?: Buffer) =>
  new Script(Module.wrap(readFileSync(module, 'utf8')), { filename: module, cachedData });

/**
 * V8 compares only the length of the source, so the module's name must change with its content. It may not use
 * `import()`. `setFlags` is `v8.setFlagsFromString`.
 */
export function writeCodeCache(module: string, setFlags: (flags: string) => void): void {
  setFlags('--no-lazy');
  const script = compile(module);
  // The cache is valid only for the flags that hold when it is made.
  setFlags('--lazy');
  writeFileSync(cachePath(module), script.createCachedData());
}

/** For the modules that this thread loads from now on. */
export function useCodeCache(): void {
  const { extensions } = createRequire(__filename);
  const loadPlainly = extensions['.js'];
  extensions['.js'] = (module, path) => {
    if (dirname(path) !== __dirname || !existsSync(cachePath(path))) return loadPlainly(module, path);
    const run = compile(path, readFileSync(cachePath(path))).runInThisContext();
    run.call(module.exports, module.exports, createRequire(path), module, path, __dirname);
  };
}
