import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { pathWithCut } from '../../shared/convert/cut';
import { recognise } from '../../shared/formats/registry/formats';
import type { TraceList } from '../../shared/rpc/services';
import { diskFiles } from '../disk/disk-files';
import { isIndexFolder } from '../engine/index-folder';
import { splitPath } from '../engine/split-path';
import { listTracesIn } from './list-traces';

/** The traces that a server may show: those it was given by name, and whatever lies inside its folders. */
export class Catalogue {
  private readonly traces: string[];
  private readonly realTraces: Set<string>;
  private readonly folders: string[];

  constructor(
    traces: string[],
    folders: string[],
    private readonly examplePath: string,
  ) {
    this.traces = traces.map((trace) => resolve(trace));
    this.realTraces = new Set([...traces, examplePath].map((trace) => realpathSync(splitPath(trace).path)));
    this.folders = folders.map((folder) => realpathSync(folder));
  }

  describe() {
    return { examplePath: this.examplePath, pathsToOpen: this.traces };
  }

  async listTraces(): Promise<TraceList> {
    const { paths, isComplete } = await listTracesIn(this.folders);
    return { paths: [...new Set([...this.traces, ...paths])], isComplete };
  }

  /** The path to open. The refusal is the same whether or not a file exists, so it tells nothing of the outside. */
  admit(given: string): string {
    const { path, cut } = splitPath(given);
    if (!cut) return this.admitWhole(path);
    // A file that happens to have the name of the part is what the engine would open.
    const part = pathWithCut(this.admitWhole(path), cut);
    return existsSync(part) ? this.admitWhole(part) : part;
  }

  private admitWhole(path: string): string {
    const absolute = resolve(path);
    if (absolute === this.examplePath || this.traces.includes(absolute)) return absolute;
    if (existsSync(absolute)) {
      const real = realpathSync(absolute);
      if (this.realTraces.has(real)) return real;
      if (this.holdsWhole(real) && this.holdsWhole(anchorOf(real))) return real;
    }
    throw new InputError(`${path} is not among the traces that this server was given: start it again with --folder.`);
  }

  /** A trace that was given by its folder, or by one of its files, is known by its anchor once it is open. */
  addAlias(anchor: string): void {
    if (!this.holds(anchor)) this.realTraces.add(anchor);
  }

  /** Whether a path, with its links resolved, is or lies in what the server was given. */
  holds(real: string): boolean {
    return [...this.realTraces, ...this.folders].some((folder) => {
      const way = relative(folder, real);
      return way.split(sep)[0] !== '..' && !isAbsolute(way);
    });
  }

  private holdsWhole(real: string): boolean {
    return this.holds(real) && partsOf(real).every((part) => this.staysInside(part, new Set()));
  }

  /** Whether no symbolic link at or below a path leads out of the folders. */
  private staysInside(path: string, visited: Set<string>): boolean {
    if (!existsSync(path)) return true;
    const real = realpathSync(path);
    if (!this.holds(real)) return false;
    if (visited.has(real) || !statSync(real).isDirectory()) return true;
    visited.add(real);
    return readdirSync(real, { withFileTypes: true }).every(
      (entry) => entry.isFile() || this.staysInside(join(real, entry.name), visited),
    );
  }
}

/** A reader may find the rest of a trace beside the path that it was given. */
function anchorOf(path: string): string {
  return isIndexFolder(path) ? path : recognise(path, diskFiles).source.path;
}

/** All that a reader may touch: a folder, or a file and its companions, which share its name up to the first dot. */
function partsOf(path: string): string[] {
  if (statSync(path).isDirectory()) return [path];
  const stemOf = (name: string) => name.split('.')[0];
  const folder = dirname(path);
  return readdirSync(folder)
    .filter((name) => stemOf(name) === stemOf(basename(path)))
    .map((name) => join(folder, name));
}
