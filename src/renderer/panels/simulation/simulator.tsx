import { defaultMachine } from '../../../shared/simulation/machine';
import { builtIns } from '../../../shared/simulation/skeleton/built-in';
import { type SettingName, type SettingTexts, settingList } from '../../../shared/simulation/skeleton/settings';
import { attempt } from '../../store/app-store';
import type { Session } from '../../store/session';
import { Button, PanelBar, Section, Select } from '../../ui/controls';
import { SettingField } from '../../ui/setting-field';
import { requestOf, useForm } from './form';
import { chooseMachine } from './machine-file';
import Making from './making';
import { openSimulation, useMaking } from './runs';
import './simulation.css';

const disturbances: SettingName[] = ['delay', 'noise', 'noiseShape', 'seed'];
const network: SettingName[] = ['latency', 'bandwidth', 'eagerLimit'];
const placeholders: SettingTexts = { delay: 'rank:iteration:time', offsets: 'such as 1, 4' };

function Field({ name }: { name: SettingName }) {
  return (
    <SettingField
      setting={settingList[name]}
      text={useForm(({ settings }) => settings[name])}
      placeholder={network.includes(name) ? "the machine's" : placeholders[name]}
      onChange={(text) => useForm.setState(({ settings }) => ({ settings: { ...settings, [name]: text } }))}
    />
  );
}

const fields = (names: SettingName[]) => names.map((name) => <Field key={name} name={name} />);

const simulate = (beside: Session | null) => attempt(() => openSimulation(requestOf(useForm.getState()), beside));

export default function Simulator({ session }: { session: Session | null }) {
  const { skeleton, machine } = useForm();
  const isMaking = useMaking(({ ticket }) => ticket !== null);
  const { summary, uses } = builtIns[skeleton];
  const choose = (choice: string) => {
    if (choice === 'file') chooseMachine((chosen) => useForm.setState({ machine: chosen }));
    if (choice === 'default') useForm.setState({ machine: undefined });
  };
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
            value={skeleton}
            options={Object.keys(builtIns).map((name) => [name, name])}
            onChange={(chosen) => useForm.setState({ skeleton: chosen })}
          />
          <p className="setting-note muted">{summary}</p>
          {fields(['ranks', 'iterations', ...uses])}
        </Section>
        <Section title="Disturbances">{fields(disturbances)}</Section>
        <Section title="Machine">
          <Select
            label="Machine"
            value={machine ? 'own' : 'default'}
            options={[
              ['default', defaultMachine.name],
              ...(machine ? [['own', machine.name] as const] : []),
              ['file', 'From a file…'],
            ]}
            onChange={choose}
          />
          {fields(network)}
          <p className="faint">
            To simulate a skeleton of your own, run <code>idlewave simulate FILE.ts -o OUT</code> and open OUT.
          </p>
        </Section>
      </div>
    </>
  );
}
