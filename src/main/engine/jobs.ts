import type { RunJob } from '../simulation/run-job';
import { answer, computeLayer, draw, workInTeam } from './analysis-jobs';
import { closeCheckedFiles } from './checked-file';
import { exportTrace, indexExcerpt } from './convert-jobs';
import { indexBlock, prepare, scan } from './index-jobs';
import { loadLayer, storeLayer } from './layer-file';

const writeRun = async (job: RunJob) => (await import('../simulation/run-job')).writeRun(job);

/** All that the engine hands to other threads. Arguments and results are plain data. */
const jobs = {
  scan,
  prepare,
  indexBlock,
  computeLayer,
  workInTeam,
  answer,
  draw,
  storeLayer,
  loadLayer,
  indexExcerpt,
  exportTrace,
  writeRun,
};

export type JobName = keyof typeof jobs;
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>;

export interface Job<Name extends JobName = JobName> {
  name: Name;
  input: JobInput<Name>;
}

export async function runJob<Name extends JobName>({ name, input }: Job<Name>): Promise<JobResult<Name>> {
  try {
    return await (jobs[name] as (input: JobInput<Name>) => JobResult<Name>)(input);
  } finally {
    closeCheckedFiles();
  }
}
