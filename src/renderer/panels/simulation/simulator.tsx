import { fitSection } from '../../../shared/sections/simulation';
import { defaultMachine, MOST_MACHINE_BYTES } from '../../../shared/simulation/machine';
import { builtIns } from '../../../shared/simulation/skeleton/built-in';
import {
  MOST_SKELETON_BYTES,
  type SettingName,
  type SettingTexts,
  settingList,
} from '../../../shared/simulation/skeleton/settings';
import { attempt } from '../../store/app-store';
import type { Session } from '../../store/session';
import { chooseFile } from '../../ui/choose-file';
import { Button, PanelBar, Section, Select } from '../../ui/controls';
import { BlocksView } from '../../ui/report-view';
import { SettingField } from '../../ui/setting-field';
import { FileEditor } from './file-editor';
import { changeForm, form, ownSettingsOf, requestOf } from './form';
import Making from './making';
import { openSimulation, useMaking } from './runs';
import { fitAndOpen, takeMachine, takeSkeleton, useFit } from './skeleton-files';
import './simulation.css';

const disturbances: SettingName[] = ['delay', 'noise', 'noiseShape', 'seed'];
const network: SettingName[] = ['latency', 'bandwidth', 'eagerLimit'];
const placeholders: SettingTexts = { delay: 'rank:iteration:time', offsets: 'such as 1, 4' };

function Field({ name }: { name: SettingName }) {
  const { settings } = form.useValue(null);
  return (
    <SettingField
      setting={settingList[name]}
      text={settings[name]}
      placeholder={network.includes(name) ? "the machine's" : placeholders[name]}
      onChange={(text) => changeForm({ settings: { ...settings, [name]: text } })}
    />
  );
}

const fields = (names: SettingName[]) => names.map((name) => <Field key={name} name={name} />);

const simulate = (beside: Session | null) => attempt(() => openSimulation(requestOf(form.get(null)), beside));

function chooseSkeleton(choice: string): void {
  if (choice === 'file') chooseFile(MOST_SKELETON_BYTES, takeSkeleton);
  else if (choice !== 'own') changeForm({ skeleton: choice });
}

function chooseMachine(choice: string): void {
  if (choice === 'file') chooseFile(MOST_MACHINE_BYTES, takeMachine);
  if (choice === 'default') changeForm({ machine: undefined });
}

const fileChoices = (file: { name: string } | undefined) =>
  [...(file ? [['own', file.name] as const] : []), ['file', 'From a file…']] as const;

export default function Simulator({ session }: { session: Session | null }) {
  const request = form.useValue(null);
  const { skeleton, machine } = request;
  const file = typeof skeleton === 'string' ? undefined : skeleton;
  const { fit } = useFit();
  const isMaking = useMaking(({ ticket }) => ticket !== null);
  return (
    <>
      <PanelBar>
        <Button primary disabled={isMaking} onClick={() => simulate(null)}>
          Simulate
        </Button>
        {session ? (
          <Button disabled={isMaking} onClick={() => simulate(session)}>
            Simulate beside this trace
          </Button>
        ) : (
          <Making />
        )}
      </PanelBar>
      <div className="scroll">
        <Section title="Program">
          <Select
            label="Skeleton"
            value={typeof skeleton === 'string' ? skeleton : 'own'}
            options={[...Object.keys(builtIns).map((name) => [name, name] as const), ...fileChoices(file)]}
            onChange={chooseSkeleton}
          />
          {typeof skeleton === 'string' && <p className="setting-note muted">{builtIns[skeleton].summary}</p>}
          {fields(['ranks', 'iterations', ...ownSettingsOf(request)])}
          {file && (
            <FileEditor
              key={file.text}
              label="Skeleton file"
              file={file}
              onChange={(edited) => changeForm({ skeleton: edited })}
            />
          )}
          {file && fit && <BlocksView blocks={fitSection(fit).blocks} />}
          {session && (
            <div className="row">
              <Button disabled={isMaking} onClick={() => attempt(() => fitAndOpen(session))}>
                Fit a skeleton to this run
              </Button>
            </div>
          )}
        </Section>
        <Section title="Disturbances">{fields(disturbances)}</Section>
        <Section title="Machine">
          <Select
            label="Machine"
            value={machine ? 'own' : 'default'}
            options={[['default', defaultMachine.name], ...fileChoices(machine)]}
            onChange={chooseMachine}
          />
          {machine && (
            <FileEditor
              key={machine.text}
              label="Machine file"
              file={machine}
              onChange={(edited) => changeForm({ machine: edited })}
            />
          )}
          {fields(network)}
          <p className="faint">
            To simulate a skeleton in TypeScript, run <code>idlewave simulate FILE.ts -o OUT</code> and open OUT.
          </p>
        </Section>
      </div>
    </>
  );
}
