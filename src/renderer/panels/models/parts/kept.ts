import { z } from 'zod';
import { create } from 'zustand';
import type { Processor } from '../../../../shared/models/counters/processors';
import { aggregates } from '../../../../shared/models/series/series';
import type { Machine } from '../../../../shared/simulation/machine';
import { seriesFields } from '../../../../shared/user-data/documents';
import { attempt, host } from '../../../store/app-store';
import { readSaved, reportProblem, saveWorkspace, waitingEdits } from '../../../workspace/saving';

const texts = z.record(z.string(), z.string()).catch({});
const parsedFile = <Value>() =>
  z
    .custom<Value>((value) => typeof Object(value).name === 'string')
    .nullable()
    .catch(null);

/** What the user has set up for the models. Each is a key of the workspace file. */
const schema = z.object({
  ...seriesFields,
  seriesAggregate: z.enum(aggregates).catch('mean'),
  modelMachine: parsedFile<Machine>(),
  modelProcessor: parsedFile<Processor>(),
  hardwareFigures: texts,
  oscillatorSettings: texts,
});

export type Kept = z.infer<typeof schema>;

export const useKept = create<Kept>(() => schema.parse({}));

let changeCount = 0;

/** Takes in what another window has set up, unless this one has changes that the file lacks. */
async function load(): Promise<void> {
  const countBefore = changeCount;
  const isUnsaved = changeCount > 0 && waitingEdits().some(({ edit }) => edit.method === 'changeWorkspace');
  const stored = schema.parse(reportProblem(await readSaved(() => host.userData.readWorkspace())));
  if (!isUnsaved && changeCount === countBefore) useKept.setState(stored);
}

let loading: Promise<void> | null = attempt(load).then(() => {
  loading = null;
});
addEventListener('focus', () => attempt(load));

/** A change builds on what is stored, so the first waits until that is read. */
export function keep(change: (kept: Kept) => Partial<Kept>): void {
  if (loading) return void loading.then(() => keep(change));
  const changed = change(useKept.getState());
  changeCount++;
  useKept.setState(changed);
  saveWorkspace(changed);
}
