import type { Layer } from '../../shared/analysis/layer';
import type { AnalysisOptions } from '../../shared/analysis/options';
import { inputOf } from '../../shared/analysis/runner/layer-input';
import { Team } from '../../shared/analysis/team';
import { answerToDraw, type Question } from '../../shared/query/timeline/question';
import { layerNamed, type WorkName, workNamed } from '../../shared/rpc/work';
import { freeingTemporaries } from './garbage';
import { share } from './shared-memory';
import { traceOf, type WholeIndex } from './whole-index';

/** A trace with the layers that a job needs, by name. */
export interface Subject {
  index: WholeIndex;
  options: AnalysisOptions;
  layers: Record<string, unknown>;
}

export function inputFor(work: Pick<Layer<unknown>, 'needs' | 'rawTimes'>, { index, options, layers }: Subject) {
  return inputOf(work, traceOf(index), options, (layer) => layers[layer.name]);
}

const OUT_OF_MEMORY =
  'There is not enough memory for this analysis. The desktop app can use at most 8 GiB; "idlewave serve" and the commands can use all of the machine’s memory, up to "ulimit -v".';

function analysing(work: () => unknown): unknown {
  try {
    return freeingTemporaries(() => share(work()));
  } catch (error) {
    throw error instanceof RangeError && /allocation failed/.test(error.message) ? new Error(OUT_OF_MEMORY) : error;
  }
}

export function computeLayer({ name, subject }: { name: string; subject: Subject }): unknown {
  const layer = layerNamed(name);
  return analysing(() => layer.compute(inputFor(layer, subject)));
}

/** A step of a layer's teamwork. All but the first get what that one prepared. */
export function workInTeam({
  name,
  subject,
  step,
  workspace,
  board,
}: {
  name: string;
  subject: Subject;
  step: 'prepare' | 'lead' | 'help';
  workspace?: unknown;
  board?: Int32Array;
}): unknown {
  const layer = layerNamed(name);
  const team = new Team(board);
  return team.isDismissed
    ? undefined
    : analysing(() => layer.teamwork?.[step](inputFor(layer, subject), workspace, team));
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
  return work.run(
    subjects.map((subject) => inputFor(work, subject)),
    parameters,
  );
}

/** The last of the subjects is the one that is drawn. */
export function draw({ name, subjects, questions }: { name: WorkName; subjects: Subject[]; questions: Question[] }) {
  const work = workNamed(name);
  const inputs = subjects.map((subject) => inputFor(work, subject));
  const { manifest } = inputs[inputs.length - 1].trace;
  return questions.map((each) => answerToDraw(manifest, each, work.run(inputs, each.parameters)));
}
