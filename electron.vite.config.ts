import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { version } from './package.json';
import { writeCodeCache } from './src/main/disk/code-cache';

function hashOf(folders: string[]): string {
  const hash = createHash('sha256');
  const paths = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  for (const path of paths.sort()) if (statSync(path).isFile()) hash.update(readFileSync(path));
  return hash.digest('hex').slice(0, 16);
}

const codeCache: Plugin = {
  name: 'code-cache',
  writeBundle({ dir = '' }, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== 'chunk' || file.isEntry) continue;
      const importsPackages = file.dynamicImports.some((name) => !(name in bundle));
      if (!importsPackages) writeCodeCache(join(dir, file.fileName), setFlagsFromString);
    }
  },
};

// The targets are those of Electron 25, the oldest runtime that the tests run on.
export default defineConfig({
  main: {
    plugins: [codeCache],
    define: {
      'import.meta.env.BUILD_ID': JSON.stringify(hashOf(['src/shared', 'src/main/engine', 'src/renderer/store'])),
      'import.meta.env.VERSION': JSON.stringify(version),
    },
    // The plain builds of these two: their Node builds load a native addon and diagnostics that are of no use here.
    resolve: {
      alias: {
        'cbor-x': 'cbor-x/index-no-eval',
        'lru-cache': resolve('node_modules/lru-cache/dist/esm/browser/index.min.js'),
      },
    },
    build: {
      target: 'node18',
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop/main.ts',
          'engine-process': 'src/main/desktop/engine-process.ts',
          cli: 'src/main/cli/program/start.ts',
          'install-electron': 'src/main/cli/window/install-electron.ts',
          library: 'src/main/library.ts',
          worker: 'src/main/engine/worker.ts',
        },
        // Optional native addons of ws, which does without them.
        external: ['bufferutil', 'utf-8-validate'],
        // V8 folds a top-level const into the code that uses it, but loads a var every time.
        output: { topLevelVar: false, chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: { target: 'node18', rolldownOptions: { input: { preload: 'src/main/desktop/preload.ts' } } },
  },
  renderer: {
    plugins: [react()],
    worker: {
      format: 'es',
      rolldownOptions: {
        // Importing one function from beside a layer must not bring the analysis along.
        treeshake: {
          manualPureFunctions: ['defineLayer', 'definePartedLayer', 'defineView', 'defineQuery', 'defineTask'],
        },
        output: { topLevelVar: false },
      },
    },
    build: { target: 'chrome114', minify: true, chunkSizeWarningLimit: 2000 },
  },
});
