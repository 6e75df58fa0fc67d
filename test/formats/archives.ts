import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { zipSync } from 'fflate';
import { pack } from 'tar-stream';

/** `{ name: content }` of all files under a folder. */
export function filesIn(folder, prefix = '') {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [prefix + name, readFileSync(join(folder, name))]));
}

/** A content of `{ target }` makes a symbolic link. */
export function tarOf(contents) {
  const archive = pack();
  for (const [name, content] of Object.entries(contents)) {
    if (content.target) archive.entry({ name, type: 'symlink', linkname: content.target });
    else archive.entry({ name }, content);
  }
  archive.finalize();
  return buffer(archive);
}

export function zipOf(contents) {
  return Buffer.from(zipSync(contents));
}
