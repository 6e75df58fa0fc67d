// Installs and builds what is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
// It runs before any package is installed, and so uses none.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_STAMP = 'out/.built';
const BUILD_INPUTS = ['package.json', 'package-lock.json', 'electron.vite.config.ts'];

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function isInstalled() {
  const { packages } = readJson('package-lock.json');
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    return existsSync(manifest) && readJson(manifest).version === packages[`node_modules/${name}`].version;
  });
}

function isBuilt() {
  if (!existsSync(BUILD_STAMP)) return false;
  const built = statSync(BUILD_STAMP).mtimeMs;
  const sources = readdirSync('src', { recursive: true }).map((name) => join('src', name));
  return [...BUILD_INPUTS, ...sources].every((path) => statSync(path).mtimeMs < built);
}

/** Its output goes to standard error: standard output is for the address that `npm start` may print. */
function npm(purpose, command) {
  console.error(`${purpose}…`);
  // `npm install --global` of a git address would pass its --global on.
  const { status } = spawnSync(`npm ${command} --global=false`, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (!isInstalled())
  npm('Installing packages', 'ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
if (!isBuilt()) {
  npm('Building', 'run --silent build');
  writeFileSync(BUILD_STAMP, '');
}
