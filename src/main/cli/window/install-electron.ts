// The entry of a process that runs the electron package's installer, whose path is its argument.
import { createRequire } from 'node:module';
import { watchedFetch } from './watched-fetch';

/** Long enough for a proxy that scans what passes, and short enough to wait for at a first start. */
const SILENCE_MILLISECONDS = 30_000;

globalThis.fetch = watchedFetch(fetch, SILENCE_MILLISECONDS);
createRequire(__filename)(process.argv[2]);
