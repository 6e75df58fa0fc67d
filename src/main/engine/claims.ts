import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../disk/disk-files';
import { orElse } from '../disk/housekeeping';
import { hasEnded, newProcessTag, tagIn } from '../disk/process-tag';

const HEARTBEAT_MILLISECONDS = 1000;
/** Network file systems may take this long to show a change. */
const SILENCE_MILLISECONDS = 60_000;

/**
 * Shares out units of work among processes that see one folder and know nothing else of each other. Whoever creates a
 * unit's file has it, and rewrites that file as a sign of life.
 */
export class Claims {
  private readonly held = new Set<string>();
  private readonly seen = new Map<string, { text: string; since: number }>();
  private readonly heartbeat = setInterval(() => {
    for (const unit of this.held)
      orElse(undefined, () => writeFileSync(this.pathOf(unit), newProcessTag(), { flag: 'r+' }));
  }, HEARTBEAT_MILLISECONDS);

  constructor(
    private readonly folder: string,
    private readonly silence = SILENCE_MILLISECONDS,
  ) {}

  /** False if another process has it. */
  take(unit: string): boolean {
    try {
      writeFileSync(this.pathOf(unit), newProcessTag(), { flag: 'wx' });
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return false;
      throw error;
    }
    this.held.add(unit);
    return true;
  }

  /** It stays taken. */
  finish(unit: string): void {
    this.held.delete(unit);
  }

  /** Whether nobody has an unfinished unit, or its holder has died or fallen silent. */
  isAbandoned(unit: string): boolean {
    const text = orElse(null, () => readFileSync(this.pathOf(unit), 'utf8'));
    if (text === null) return true;
    const last = this.seen.get(unit);
    if (last?.text !== text) this.seen.set(unit, { text, since: Date.now() });
    const isSilent = last?.text === text && Date.now() - last.since > this.silence;
    return isSilent || (tagIn(text, '') !== null && hasEnded(text));
  }

  /** Frees a unit if it is abandoned, and says whether it was. */
  reclaim(unit: string): boolean {
    const isAbandoned = this.isAbandoned(unit);
    if (isAbandoned) rmSync(this.pathOf(unit), { force: true });
    return isAbandoned;
  }

  /** Gives up the unfinished units. */
  close(): void {
    clearInterval(this.heartbeat);
    for (const unit of this.held) orElse(undefined, () => rmSync(this.pathOf(unit)));
  }

  private pathOf(unit: string): string {
    return join(this.folder, `${unit}.claim`);
  }
}
