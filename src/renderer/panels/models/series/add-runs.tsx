import { useState } from 'react';
import { MOST_TEXT_BYTES } from '../../../../shared/models/measurements';
import { containsWords } from '../../../../shared/text/contains-words';
import { formatCount } from '../../../../shared/text/format';
import { attempt, host, useApp } from '../../../store/app-store';
import { chooseFile } from '../../../ui/choose-file';
import { Button, Name } from '../../../ui/controls';
import { runTask, useAnswer } from '../../../ui/use-query';
import { pathOf } from '../../../workspace/tabs';
import { keep } from '../parts/kept';
import { useSeriesChoices } from './use-series';

const MOST_LISTED = 200;

function addRuns(paths: string[]): void {
  useSeriesChoices.setState({ file: null });
  keep(({ seriesRuns }) => ({ seriesRuns: [...new Set([...seriesRuns, ...paths])] }));
}

async function addFromDisk(kind: 'file' | 'folder'): Promise<void> {
  const path = await host.desktop?.pickTrace(kind);
  if (path) addRuns(await host.series.findRuns(path));
}

function readMeasurementsFile(): void {
  chooseFile(MOST_TEXT_BYTES, async (file) => {
    const measurements = await runTask([], 'readMeasurements', { files: [file] });
    useSeriesChoices.setState({ file: { name: file.name, measurements } });
  });
}

/** The server lists files by their endings, and most JSON beside a run is no trace. */
async function listServedRuns(): Promise<string[]> {
  const paths = (await host.listTraces?.()) ?? [];
  const checked = paths.map((path) => (path.endsWith('.json') ? host.series.findRuns(path).catch(() => []) : [path]));
  return (await Promise.all(checked)).flat();
}

/** In a browser, which has no file dialog for the server's disk. */
function ServedRuns({ onDone }: { onDone(): void }) {
  const [text, setText] = useState('');
  const served = useAnswer('traces', listServedRuns);
  const matching = new Set((served.data ?? []).filter((path) => containsWords(path, text.trim())));
  // A profile beside a trace is the same run.
  const paths = [...matching]
    .filter((path) => !path.endsWith('profile.cubex') || !matching.has(path.replace(/profile\.cubex$/, 'traces.otf2')))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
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
