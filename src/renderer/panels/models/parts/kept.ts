import { z } from 'zod';
import { create } from 'zustand';
import type { Processor } from '../../../../shared/models/counters/processors';
import type { Machine } from '../../../../shared/simulation/machine';
import { seriesFields } from '../../../../shared/user-data/documents';
import { attempt, host } from '../../../store/app-store';
import { reportProblem } from '../../../workspace/saving';

const texts = z.record(z.string(), z.string()).catch({});
const parsedFile = <Value>() =>
  z
    .custom<Value>((value) => typeof Object(value).name === 'string')
    .nullable()
    .catch(null);

/** What the user has set up for the models. Each is a key of the workspace file. */
const schema = z.object({
  ...seriesFields,
  modelMachine: parsedFile<Machine>(),
  modelProcessor: parsedFile<Processor>(),
  hardwareFigures: texts,
  oscillatorSettings: texts,
});

export type Kept = z.infer<typeof schema>;

const read = async (): Promise<Kept> => schema.parse(reportProblem(await host.userData.readWorkspace()));

export const useKept = create<Kept>(() => schema.parse({}));

let saving = attempt(async () => useKept.setState(await read()));
let unsaved = 0;

/** Shows the change at once, and makes it to the file as that is now, which another window may have changed. */
export function keep(change: (kept: Kept) => Partial<Kept>): void {
  useKept.setState(change);
  unsaved++;
  saving = saving.then(() =>
    attempt(async () => {
      const stored = await read().finally(() => unsaved--);
      const changed = change(stored);
      await host.userData.changeWorkspace(changed);
      if (unsaved === 0) useKept.setState(changed);
    }),
  );
}
