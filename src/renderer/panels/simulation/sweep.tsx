import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import type { Scenario } from '../../../shared/simulation/replay/scenario';
import { type Sweep, type SweepName, splitValues, sweeps } from '../../../shared/simulation/replay/sweep';
import { nameOfSkeleton } from '../../../shared/simulation/skeleton/runs';
import { type SettingName, settingList, sweepValues } from '../../../shared/simulation/skeleton/settings';
import { isIndexed } from '../../store/app-store';
import type { Session } from '../../store/session';
import { PanelBar, Segmented, Select, TextField } from '../../ui/controls';
import { Loading } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import { runTask } from '../../ui/use-query';
import { useReplay } from '../../ui/use-replay';
import { Curve, type Variant } from './curve';
import { form, requestOf, settingsOf } from './form';
import { isMadeRun, openReplay, openSimulation } from './runs';
import { NO_SAMPLE, withoutDelays } from './use-prediction';
import { useFunctionNames, useWhatIfForm } from './what-if-form';
import './simulation.css';

/** The values of a parameter, and the field in which to type them. Each parameter keeps its own. */
function useValues(name: string, initial: string, parse: (text: string) => unknown): [string[], ReactNode] {
  const [typed, setTyped] = usePanelState<Record<string, string>>('values', {});
  const change = (list: string) => {
    for (const text of splitValues(list)) parse(text);
    setTyped({ ...typed, [name]: list });
  };
  const list = typed[name] ?? initial;
  return [
    splitValues(list),
    <span key={name} className="sweep-values">
      <TextField label="Values" value={list} onChange={change} />
    </span>,
  ];
}

function OfReplay({ session, children }: { session: Session; children: ReactNode }) {
  const { form, scenario } = useWhatIfForm(session);
  const options = useStore(session.store, (state) => state.view.analysis);
  const names = useFunctionNames(session);
  const { mayReplay, isHeldBack, offer, refusal } = useReplay(session);
  const measure = async (changed: Scenario, signal: AbortSignal) => {
    if (mayReplay) return session.query('replay', changed, signal);
    const report = await session.query('sampledReplay', withoutDelays(changed), signal);
    if (!report) throw new Error(`${NO_SAMPLE} ${refusal ?? ''}`);
    return report;
  };
  const [name, setName] = usePanelState<SweepName>('replay sweep', 'noise', (name) => name in sweeps);
  const [chosenRegion, setRegion] = usePanelState('function', form.region, names);
  const sweep: Sweep = sweeps[name];
  const region = chosenRegion || names[0];
  const [texts, field] = useValues(name, sweep.values, sweep.parse);
  const variants = texts.map(sweep.parse).map((value): Variant => {
    const changed = sweep.apply(scenario ?? {}, value, region);
    return {
      value,
      text: sweep.format(value),
      measure: (signal) => measure(changed, signal),
      open: () => openReplay(session, changed),
    };
  });
  const isOnIdeal = (name === 'latency' || name === 'bandwidth') && typeof form.network !== 'object';
  const choices = Object.entries(sweeps).map(([id, { label }]) => [id as SweepName, label] as const);
  return (
    <>
      <PanelBar>
        {children}
        <Select label="Vary" value={name} options={choices} onChange={(chosen) => setName(chosen)} />
        {name === 'scale' && (
          <Select
            label="Function"
            value={region}
            options={names.map((each) => [each, each])}
            onChange={(chosen) => setRegion(chosen)}
          />
        )}
        {field}
        <span className="muted">
          {isOnIdeal ? 'On an otherwise ideal network, with' : 'With'} the changes in the What if panel
          {isHeldBack &&
            `. Estimated from a sample${form.removeDelays || form.delays ? ', without single delays' : ''}`}
        </span>
        {offer}
      </PanelBar>
      <Curve
        label={sweep.label}
        variants={variants}
        identity={
          (mayReplay || isHeldBack) &&
          scenario &&
          (name !== 'scale' || region) && [scenario, options, name === 'scale' && region, mayReplay]
        }
      />
    </>
  );
}

function OfSkeleton({ children }: { children: ReactNode }) {
  const request = requestOf(form.useValue(null));
  const choices = settingsOf(request).filter((each) => each in sweepValues);
  const [chosen, setName] = usePanelState<SettingName>('skeleton sweep', 'noise');
  const name = choices.includes(chosen) ? chosen : 'noise';
  const { label, parse } = settingList[name];
  const [texts, field] = useValues(name, sweepValues[name] ?? '', parse);
  const variants = texts.map((text): Variant => {
    const changed = { ...request, settings: { ...request.settings, [name]: text } };
    return {
      value: Number(parse(text)),
      text,
      measure: (signal) => runTask([], 'simulate', changed, signal),
      open: () => openSimulation(changed, null),
    };
  });
  return (
    <>
      <PanelBar>
        {children}
        <Select
          label="Vary"
          value={name}
          options={choices.map((each) => [each, settingList[each].label])}
          onChange={(each) => setName(each)}
        />
        {field}
        <span className="muted">The skeleton {nameOfSkeleton(request)}, with the settings of the Simulator panel</span>
      </PanelBar>
      <Curve label={label} variants={variants} identity={request} />
    </>
  );
}

const subjects = [
  ['replay', 'This run'],
  ['skeleton', 'Skeleton'],
] as const;

function WithTrace({ session }: { session: Session }) {
  const [subject, setSubject] = useState<(typeof subjects)[number][0]>(isMadeRun(session) ? 'skeleton' : 'replay');
  const isReady = useStore(session.store, isIndexed);
  const choice = (
    <Segmented label="What to simulate" value={subject} options={subjects} onChange={(chosen) => setSubject(chosen)} />
  );
  if (subject === 'skeleton') return <OfSkeleton>{choice}</OfSkeleton>;
  return isReady ? <OfReplay session={session}>{choice}</OfReplay> : <Loading />;
}

export default function SweepPanel({ session }: { session: Session | null }) {
  return session ? <WithTrace key={session.handle} session={session} /> : <OfSkeleton>{null}</OfSkeleton>;
}
