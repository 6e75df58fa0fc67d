import { RefreshCw, Trash2, X } from 'lucide-react';
import { describeParameters, parseParameters, runNames } from '../../../../shared/models/inputs/run-parameters';
import { formatCount } from '../../../../shared/text/format';
import { openPanel } from '../../../store/app-store';
import { Button, IconButton, Name, Section, TextField } from '../../../ui/controls';
import { keep, useKept } from '../parts/kept';
import '../parts/models.css';
import { AddRuns } from './add-runs';
import { setMeasurementsFile, useMeasurementsFile } from './measurements-file';
import { readRunsAgain, useSeries } from './use-series';

/** Empty text brings back the parameters that the run and its name give. */
function setParameters(path: string, text: string): void {
  const typed = text ? { [path]: parseParameters(text) } : {};
  keep(({ runParameters: { [path]: _, ...others } }) => ({ runParameters: { ...others, ...typed } }));
}

const remove = (path: string) =>
  keep(({ seriesRuns }) => ({ seriesRuns: seriesRuns.filter((other) => other !== path) }));

export default function Runs() {
  const paths = useKept(({ seriesRuns }) => seriesRuns);
  const file = useMeasurementsFile((state) => state.file);
  const { data, loading } = useSeries();
  const parameters = new Map(data?.runs.map((run) => [run.path, describeParameters(run.parameters)]));
  const names = runNames(paths);
  const actions = paths.length > 0 && (
    <span className="row">
      <IconButton icon={RefreshCw} label="Read the runs again" onClick={readRunsAgain} />
      <IconButton icon={Trash2} label="Remove all runs" onClick={() => keep(() => ({ seriesRuns: [] }))} />
    </span>
  );
  return (
    <div className="scroll">
      <Section title="Add">
        <AddRuns />
      </Section>
      <Section title="Show">
        <div className="row">
          <Button onClick={() => openPanel('pop-table')}>POP table</Button>
          <Button onClick={() => openPanel('scaling')}>Scaling models</Button>
          <Button onClick={() => openPanel('noise')}>Noise</Button>
        </div>
      </Section>
      {file && (
        <Section
          title="Measurements"
          action={<IconButton icon={X} label="Close the file" onClick={() => setMeasurementsFile(null)} />}
        >
          <Name>{file.name}</Name>
          <p className="muted">
            {formatCount(file.measurements.regions.length, 'function')} over {file.measurements.parameters.join(', ')}.
            Models and noise use this file in place of the runs.
          </p>
        </Section>
      )}
      <Section title={formatCount(paths.length, 'run')} action={actions}>
        {paths.length === 0 && (
          <p className="muted">
            Add traces or profiles of one program at several scales. Their parameters come from the runs and from names
            such as <code>p16.n100.r1</code>, and can be edited here.
          </p>
        )}
        {paths.map((path, index) => (
          <div key={path} className="model-run" title={path}>
            <TextField
              label={names[index]}
              value={parameters.get(path) ?? ''}
              placeholder={loading ? 'Reading…' : 'p=16 n=100'}
              onChange={(text) => setParameters(path, text)}
            />
            <IconButton icon={X} label="Remove this run" onClick={() => remove(path)} />
            {data?.failures.has(path) && <p className="danger">{data.failures.get(path)}</p>}
          </div>
        ))}
      </Section>
    </div>
  );
}
