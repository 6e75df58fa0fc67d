import { partsOf } from '../../shared/analysis/parts';
import { answerToDraw, type Question } from '../../shared/query/timeline/question';
import { layerNamed, type WorkName, workNamed } from '../../shared/rpc/work';
import { beginJob, pagesForDrawing } from '../../shared/trace/page-cache';
import { share } from './shared-memory';
import { inputFor, type Subject } from './subject';
import { traceOf } from './whole-index';

const OUT_OF_MEMORY =
  'There is not enough memory for this analysis. The desktop app can use at most 8 GiB; "idlewave serve" and the commands can use all of the machine’s memory, up to "ulimit -v".';

function analysing(work: () => unknown): unknown {
  try {
    beginJob();
    return share(work());
  } catch (error) {
    throw error instanceof RangeError && /allocation failed/.test(error.message) ? new Error(OUT_OF_MEMORY) : error;
  }
}

export interface LayerJob {
  name: string;
  subject: Subject;
  /** What the files of its stored rows are named after. */
  digest: string;
}

export function computePart({ name, subject, digest, part, count }: LayerJob & { part: number; count: number }) {
  const layer = layerNamed(name);
  const input = inputFor(layer, subject, digest);
  return analysing(() => layer.computePart?.(input, partsOf(traceOf(subject.index), count)[part]));
}

export function computeLayer({ name, subject, digest, parts }: LayerJob & { parts: unknown[] }): unknown {
  const layer = layerNamed(name);
  return analysing(() => layer.compute(inputFor(layer, subject, digest), parts));
}

export function answer({
  name,
  subjects,
  parameters,
}: {
  name: WorkName;
  subjects: Subject[];
  parameters: unknown;
}): unknown {
  const work = workNamed(name);
  beginJob();
  return work.run(
    subjects.map((subject) => inputFor(work, subject)),
    parameters,
  );
}

/** The last of the subjects is the one that is drawn. */
export function draw({ name, subjects, questions }: { name: WorkName; subjects: Subject[]; questions: Question[] }) {
  const work = workNamed(name);
  beginJob(pagesForDrawing(traceOf(subjects[subjects.length - 1].index).definitions.locations.length));
  const inputs = subjects.map((subject) => inputFor(work, subject));
  const { manifest } = inputs[inputs.length - 1].trace;
  return questions.map((each) => answerToDraw(manifest, each, work.run(inputs, each.parameters)));
}
