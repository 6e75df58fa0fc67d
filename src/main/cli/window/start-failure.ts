import { dirname, join } from 'node:path';

/** Why there is no window. */
export interface Obstacle {
  /** A clause that can stand before ", so open this address in a browser". */
  cause: string;
  /** Whole sentences: the details, and what to do. */
  advice?: string;
}

const quoted = (path: string) => `'${path.replaceAll("'", "'\\''")}'`;

/** What Chromium or the system's loader wrote as Electron failed, in words that say what to do. */
export function explainStartFailure(stderr: string, executable: string): Obstacle | null {
  if (/SUID sandbox helper|No usable sandbox|Failed to move to new namespace/.test(stderr)) {
    const helper = quoted(join(dirname(executable), 'chrome-sandbox'));
    return {
      cause: "Electron's sandbox cannot start",
      advice:
        'This system keeps user namespaces from ordinary programs, as Ubuntu does since 24.04. ' +
        "Electron's sandbox then needs a helper that belongs to root. To get the window, install the .deb package " +
        `of idlewave, or run once: sudo chown root: ${helper} && sudo chmod 4755 ${helper}`,
    };
  }
  const library = /error while loading shared libraries: ([^:\s]+)/.exec(stderr)?.[1];
  if (!library) return null;
  return {
    cause: `Electron needs the library ${library}, which is missing`,
    advice: `To get the window, install the system packages of all that this lists as not found: ldd ${quoted(executable)}`,
  };
}
