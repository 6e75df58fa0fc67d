import { useState } from 'react';
import { MOST_TEXT_BYTES } from '../../../../shared/models/measurements';
import { containsWords } from '../../../../shared/text/contains-words';
import { formatCount } from '../../../../shared/text/format';
import { partsAmong } from '../../../../shared/text/trace-list';
import { attempt, host, notify, useApp } from '../../../store/app-store';
import { chooseFile } from '../../../ui/choose-file';
import { Button, Name } from '../../../ui/controls';
import { runTask, useAnswer } from '../../../ui/use-query';
import { MOST_LISTED, Unlisted } from '../../../workspace/open-dialogs';
import { pathOf } from '../../../workspace/tabs';
import { keep } from '../parts/kept';
import { setMeasurementsFile } from './measurements-file';

function addRuns(paths: string[]): void {
  setMeasurementsFile(null);
  keep(({ seriesRuns }) => ({ seriesRuns: [...new Set([...seriesRuns, ...paths])] }));
}

async function addFromDisk(kind: 'file' | 'folder'): Promise<void> {
  const path = await host.desktop?.pickTrace(kind);
  if (!path) return;
  const { runs, warnings } = await host.series.findRuns(path);
  addRuns(runs);
  for (const warning of warnings) notify(warning);
}

function readMeasurementsFile(): void {
  chooseFile(MOST_TEXT_BYTES, async (file) => {
    const measurements = await runTask([], 'readMeasurements', { files: [file] });
    setMeasurementsFile({ name: file.name, measurements });
  });
}

/** In a browser, which has no file dialog for the server's disk. */
function ServedRuns({ onDone }: { onDone(): void }) {
  const [text, setText] = useState('');
  const served = useAnswer('traces', async () => host.listTraces?.());
  const matching = (served.data?.paths ?? []).filter((path) => containsWords(path, text.trim()));
  const isPart = partsAmong(matching);
  const paths = matching.filter((path) => !isPart(path)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const add = () => {
    addRuns(paths);
    onDone();
  };
  return (
    <>
      <input
        type="search"
        aria-label="Words in the paths of the runs"
        placeholder="Words in the paths of the runs"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="model-choices muted">
        {paths.slice(0, MOST_LISTED).map((path) => (
          <Name key={path} title={path}>
            {path.split(/[\\/]/).slice(-3).join('/')}
          </Name>
        ))}
        {served.error}
      </div>
      <Unlisted count={paths.length} list={served.data} />
      <div className="row">
        <Button primary disabled={paths.length === 0} onClick={add}>
          Add {formatCount(paths.length, 'run')}
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </>
  );
}

export function AddRuns() {
  const [isChoosing, setChoosing] = useState(false);
  if (isChoosing) return <ServedRuns onDone={() => setChoosing(false)} />;
  const addOpen = () => addRuns(useApp.getState().tabs.flatMap(({ sessions }) => sessions.map(pathOf)));
  return (
    <div className="row">
      {host.desktop ? (
        <>
          <Button onClick={() => attempt(() => addFromDisk('folder'))}>Folder of runs…</Button>
          <Button onClick={() => attempt(() => addFromDisk('file'))}>One run…</Button>
        </>
      ) : (
        <Button onClick={() => setChoosing(true)}>Served runs…</Button>
      )}
      <Button onClick={addOpen}>Open traces</Button>
      <Button title="CSV, or Extra-P's text, JSON or JSON Lines" onClick={readMeasurementsFile}>
        Measurements…
      </Button>
    </div>
  );
}
