import { inScratchFolder } from './open-trace';

/** A fixture, for Vitest and Playwright alike: an empty folder that is removed after the test. */
// biome-ignore lint/correctness/noEmptyPattern: both read a fixture's needs from this pattern
export const scratchFolder = ({}, use) => inScratchFolder(use);
