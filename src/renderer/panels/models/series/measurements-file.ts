import Dexie, { type Table } from 'dexie';
import { create } from 'zustand';
import type { Measurements } from '../../../../shared/models/measurements';
import { attempt } from '../../../store/app-store';

/** A file of measurements, which takes the place of the runs. */
export interface MeasurementsFile {
  name: string;
  measurements: Measurements;
}

// It is a copy of the user's own file, and may be far too large for the workspace file.
const database = new Dexie('idlewave-measurements') as Dexie & { files: Table<MeasurementsFile, string> };
database.version(1).stores({ files: '' });
const KEY = 'series';

/** `isRead` is false until the stored file is back, or another has been chosen. */
export const useMeasurementsFile = create<{ file: MeasurementsFile | null; isRead: boolean }>(() => ({
  file: null,
  isRead: false,
}));

database.files
  .get(KEY)
  // A browser may refuse all storage, and then has nothing to bring back.
  .catch(() => undefined)
  .then((file = undefined) =>
    useMeasurementsFile.setState((now) => (now.isRead ? now : { file: file ?? null, isRead: true })),
  );

export function setMeasurementsFile(file: MeasurementsFile | null): void {
  const before = useMeasurementsFile.getState();
  if (before.isRead && before.file === file) return;
  useMeasurementsFile.setState({ file, isRead: true });
  attempt(async () => {
    await (file ? database.files.put(file, KEY) : database.files.delete(KEY));
  });
}
