import { closeCheckedFiles } from './checked-file';
import { indexBlock, prepare, scan, skim } from './index-jobs';
import { loadLayer, storeLayer } from './layer-file';

type InputOf<Run> = Run extends (input: infer Input) => unknown ? Input : never;
type ResultOf<Run> = Run extends (input: never) => infer Result ? Awaited<Result> : never;

/** A job whose code is loaded when it is first run, so that a thread which only indexes starts sooner. */
function lazy<Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name) {
  type Run = (input: InputOf<Module[Name]>) => Promise<ResultOf<Module[Name]>>;
  return (async (input) => ((await load())[name] as Run)(input)) as Run;
}

const analysis = () => import('./analysis-jobs');
const stages = () => import('./index-stage-jobs');
const conversion = () => import('./convert-jobs');

/** All that the engine hands to other threads. Arguments and results are plain data. */
const jobs = {
  scan,
  prepare,
  skim,
  indexBlock,
  buildPages: lazy(stages, 'buildPages'),
  writeDraft: lazy(stages, 'writeDraft'),
  summariseDraft: lazy(stages, 'summariseDraft'),
  finishDraft: lazy(stages, 'finishDraft'),
  storeLayer,
  loadLayer,
  computeLayer: lazy(analysis, 'computeLayer'),
  computePart: lazy(analysis, 'computePart'),
  answer: lazy(analysis, 'answer'),
  draw: lazy(analysis, 'draw'),
  indexExcerpt: lazy(conversion, 'indexExcerpt'),
  exportChrome: lazy(conversion, 'exportChrome'),
  exportEvents: lazy(conversion, 'exportEvents'),
  exportDefinitions: lazy(conversion, 'exportDefinitions'),
  writeRun: lazy(() => import('./run-job'), 'writeRun'),
};

export type JobName = keyof typeof jobs;
export type JobInput<Name extends JobName> = InputOf<(typeof jobs)[Name]>;
export type JobResult<Name extends JobName> = ResultOf<(typeof jobs)[Name]>;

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
