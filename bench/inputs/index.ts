import { writeChrome } from './chrome';
import { writePaje } from './paje';
import { writeParaver } from './paraver';
import { writePerfetto } from './perfetto';

/** By format: `(path, bytes, seed)` writes the same run, and returns its `{ ranks, messages, calls }`. */
export const writers = { 'Chrome JSON': writeChrome, Pajé: writePaje, Paraver: writeParaver, Perfetto: writePerfetto };
