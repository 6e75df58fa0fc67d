import { buildBlock } from '../../shared/index/build-block';
import type { BlockInfo } from '../../shared/index/manifest';
import type { CellSpan } from '../../shared/index/summaries';
import { type BlockDraft, summariseDraftSteps, writePages, writeSummaries } from '../../shared/index/write-block';
import { CheckedReader, extendCheckedFile, writeCheckedFile } from './checked-file';
import { blockPath } from './index-folder';
import { type BlockJob, readersFor } from './index-jobs';
import { type ChannelEnd, PageSender, receivePages } from './page-channel';

// The jobs of `indexInStages`.

export interface DraftJob extends BlockJob {
  /** The block's file, while it lacks its summaries. */
  draft: string;
}

export function buildPages(job: BlockJob & { end: ChannelEnd }): void {
  const { definitions, read } = readersFor(job);
  const sender = new PageSender(job.end);
  sender.finish(buildBlock(definitions, job.plan, read, sender));
}

export function writeDraft(job: DraftJob & { end: ChannelEnd }): BlockDraft {
  const { definitions } = readersFor(job);
  return writeCheckedFile(job.draft, (store) =>
    writePages(definitions, job.plan, (sink) => receivePages(job.end, sink), store),
  );
}

/** `row` is shared memory, and begins with the span's first cell. */
export function summariseDraft(job: DraftJob & { info: BlockInfo; span: CellSpan; row: Uint32Array }): void {
  const store = new CheckedReader(job.draft, true);
  job.row.set(summariseDraftSteps(readersFor(job).definitions, job.info, job.span, store));
}

export function finishDraft(job: DraftJob & BlockDraft & { grid: Uint32Array }): BlockInfo {
  return extendCheckedFile(job.draft, blockPath(job.folder, job.block), (store) =>
    writeSummaries(readersFor(job).definitions, job, () => job.grid.slice(), store),
  );
}
