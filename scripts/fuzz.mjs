// Runs the mutation tests of the readers for long, from a new seed each time.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';

const env = { FUZZ_ROUNDS: '5000', FUZZ_SEED: String(randomInt(2 ** 30)), ...process.env };
console.log(`FUZZ_ROUNDS=${env.FUZZ_ROUNDS} FUZZ_SEED=${env.FUZZ_SEED}`);
const words = ['node_modules/vitest/vitest.mjs', 'run', 'test/formats/fuzz', ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, words, { env, stdio: 'inherit' }).status ?? 1);
